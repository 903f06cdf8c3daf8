apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: tune
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  pytorchReplicaSpecs:
    Worker:
      replicas: 2
status:
  conditions:
    - type: Created
      status: "True"
    - type: Running
      status: "False"
    - type: Succeeded
      status: "True"
