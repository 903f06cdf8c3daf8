apiVersion: example.com/v1
kind: Database
metadata:
  generation: 2
  name: example
status:
  conditions:
  - message: Out of quota
    status: "False"
    type: Ready
  - status: "True"
    type: Stalled
  observedGeneration: 2
