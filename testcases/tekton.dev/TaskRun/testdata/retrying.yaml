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
  retries: 1
status:
  retriesStatus:
    - conditions:
        - type: Succeeded
          status: "False"
          reason: Failed
  conditions:
    - type: Succeeded
      status: Unknown
      reason: ToBeRetried
      message: a step exited with 1
