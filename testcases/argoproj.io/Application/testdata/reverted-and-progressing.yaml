apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  source: {repoURL: "https://git.example.com/shop.git", path: ., targetRevision: main}
status:
  health:
    status: Progressing
  sync:
    status: Synced
    revision: b92e5d3
    comparedTo:
      source: {repoURL: "https://git.example.com/shop.git", path: ., targetRevision: main}
  operationState:
    phase: Failed
    message: one or more synchronization tasks completed unsuccessfully
    syncResult:
      revision: a1f4c07
      source: {repoURL: "https://git.example.com/shop.git", path: ., targetRevision: main}
      resources:
        - {group: batch, kind: Job, name: migrate, syncPhase: PreSync, hookType: PreSync, hookPhase: Failed}
