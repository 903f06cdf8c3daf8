apiVersion: example.com/v1
kind: Database
metadata:
  generation: 2
  name: example
status:
  conditions:
  - message: Up to date
    status: "True"
    type: Ready
  observedGeneration: 2
