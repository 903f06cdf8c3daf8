apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: tune
  namespace: shop
  annotations:
    helm.sh/hook: pre-install
spec:
  pytorchReplicaSpecs:
    Worker:
      replicas: 2
  runPolicy:
    suspend: true
status:
  conditions:
    - type: Created
      status: "True"
    - type: Suspended
      status: "True"
