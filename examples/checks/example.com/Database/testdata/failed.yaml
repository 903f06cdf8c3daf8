apiVersion: example.com/v1
kind: Database
metadata:
  generation: 2
  name: example
status:
  conditions:
  - status: "False"
    type: Ready
  - message: Out of quota
    status: "True"
    type: Stalled
  observedGeneration: 2
