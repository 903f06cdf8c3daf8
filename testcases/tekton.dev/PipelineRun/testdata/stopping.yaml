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
      status: Unknown
      reason: PipelineRunStopping
      message: "1 task failed, 1 still runs"
