apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: release
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  pipelineRef:
    name: release
status:
  conditions:
    - type: Succeeded
      status: "True"
      reason: Completed
      message: "2 tasks done, 1 skipped"
