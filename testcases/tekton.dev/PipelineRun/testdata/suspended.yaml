apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: release
  namespace: shop
spec:
  pipelineRef:
    name: release
  status: PipelineRunPending
status:
  conditions:
    - type: Succeeded
      status: Unknown
      reason: PipelineRunPending
      message: not started
