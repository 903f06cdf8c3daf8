apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: tune
  namespace: shop
spec:
  pytorchReplicaSpecs:
    Worker:
      replicas: 2
status:
  conditions:
    - type: Created
      status: "True"
    - type: Suspended
      status: "True"
