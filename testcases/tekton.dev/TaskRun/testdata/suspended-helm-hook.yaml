apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  name: migrate
  namespace: shop
  annotations:
    helm.sh/hook: pre-install
spec:
  taskRef:
    name: migrate
  status: TaskRunPending
status:
  conditions:
    - type: Succeeded
      status: Unknown
      reason: TaskRunPending
      message: not started
