apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: release
  namespace: shop
  uid: 7d1c1a52-3a0e-4b7e-9c55-0f6f2f1e8a10
  annotations:
    helm.sh/hook: post-delete
  labels:
    workflows.argoproj.io/completed: "false"
    workflows.argoproj.io/phase: Running
spec:
  workflowTemplateRef:
    name: release
  suspend: true
status:
  phase: Running
  startedAt: "2026-01-01T00:00:00Z"
  finishedAt: null
  progress: 0/0
