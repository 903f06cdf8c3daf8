apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
  generation: 2
status:
  observedGeneration: 2
  conditions:
    - {type: Failed, status: "True", message: Out of disk quota}
