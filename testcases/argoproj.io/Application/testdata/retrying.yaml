apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  source: {repoURL: "https://git.example.com/shop.git", path: ., targetRevision: main}
status:
  health:
    status: Healthy
  sync:
    status: Synced
    revision: a1f4c07
    comparedTo:
      source: {repoURL: "https://git.example.com/shop.git", path: ., targetRevision: main}
  operationState:
    retryCount: 1
    phase: Running
    message: "one or more synchronization tasks completed unsuccessfully. Retrying attempt #1"
    syncResult:
      revision: a1f4c07
      source: {repoURL: "https://git.example.com/shop.git", path: ., targetRevision: main}
      resources:
        - {group: apps, kind: Deployment, name: web, syncPhase: Sync, hookPhase: Succeeded}
        - {group: batch, kind: Job, name: verify, syncPhase: PostSync, hookType: PostSync, hookPhase: Failed}
