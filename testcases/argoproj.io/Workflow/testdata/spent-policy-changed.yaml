apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: release
  namespace: shop
  uid: 7d1c1a52-3a0e-4b7e-9c55-0f6f2f1e8a10
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/hook-delete-policy: HookFailed
    hookhealth.io/spent: 7d1c1a52-3a0e-4b7e-9c55-0f6f2f1e8a10
    hookhealth.io/spent-policy: ""
  labels:
    workflows.argoproj.io/completed: "true"
    workflows.argoproj.io/phase: Succeeded
spec:
  workflowTemplateRef:
    name: release
status:
  phase: Succeeded
  startedAt: "2026-01-01T00:00:00Z"
  finishedAt: "2026-01-01T00:02:00Z"
  progress: 3/3
  conditions:
    - type: Completed
      status: "True"
  nodes:
    release:
      id: release
      name: release
      displayName: release
      type: Steps
      phase: Succeeded
    release-1001:
      id: release-1001
      name: release[0].migrate
      displayName: migrate
      type: Pod
      phase: Succeeded
    release-1002:
      id: release-1002
      name: release[1].approve
      displayName: approve
      type: Suspend
      phase: Succeeded
    release-1003:
      id: release-1003
      name: release[2].deploy
      displayName: deploy
      type: Pod
      phase: Succeeded
