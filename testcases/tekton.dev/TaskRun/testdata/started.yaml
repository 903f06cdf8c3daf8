apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  name: migrate
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  taskRef:
    name: migrate
status:
  conditions:
    - type: Succeeded
      status: Unknown
      reason: Started
