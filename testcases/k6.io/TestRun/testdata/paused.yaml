apiVersion: k6.io/v1alpha1
kind: TestRun
metadata:
  name: smoke
  namespace: shop
spec:
  parallelism: 2
  paused: "true"
status:
  stage: created
  conditions:
    - type: TestRunRunning
      status: Unknown
    - type: CloudTestRunAborted
      status: "False"
