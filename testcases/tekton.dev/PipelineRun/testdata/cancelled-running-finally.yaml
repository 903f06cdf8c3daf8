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
  status: CancelledRunFinally
status:
  conditions:
    - type: Succeeded
      status: Unknown
      reason: CancelledRunningFinally
      message: "1 finally task still runs"
