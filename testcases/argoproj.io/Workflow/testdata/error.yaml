apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: release
  namespace: shop
  uid: 7d1c1a52-3a0e-4b7e-9c55-0f6f2f1e8a10
  labels:
    workflows.argoproj.io/completed: "true"
    workflows.argoproj.io/phase: Error
spec:
  workflowTemplateRef:
    name: release
status:
  phase: Error
  startedAt: "2026-01-01T00:00:00Z"
  finishedAt: "2026-01-01T00:02:00Z"
  progress: 0/0
  message: "workflowtemplates.argoproj.io \"release\" not found"
  conditions:
    - type: Completed
      status: "True"
