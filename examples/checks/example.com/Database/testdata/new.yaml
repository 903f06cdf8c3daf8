apiVersion: example.com/v1
kind: Database
metadata:
  generation: 2
  name: example
