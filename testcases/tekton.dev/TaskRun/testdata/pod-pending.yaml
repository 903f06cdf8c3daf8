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
      reason: Pending
      message: its Pod has no node
