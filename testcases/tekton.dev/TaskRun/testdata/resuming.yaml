apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  name: migrate
  namespace: shop
spec:
  taskRef:
    name: migrate
status:
  conditions:
    - type: Succeeded
      status: Unknown
      reason: TaskRunPending
      message: not started
