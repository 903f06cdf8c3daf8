apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  sources:
    - &chart {repoURL: "https://charts.example.com", chart: shop, targetRevision: 1.2.0, helm: {values: "tag: v1"}}
    - &git {repoURL: "https://git.example.com/shop.git", path: ., targetRevision: main}
status:
  health:
    status: Healthy
  sync:
    status: Synced
    revisions: [1.2.0, a1f4c07]
    comparedTo:
      source: {repoURL: ""}
      sources: [*chart, *git]
  operationState:
    phase: Failed
    message: one or more synchronization tasks completed unsuccessfully
    syncResult:
      revision: ""
      revisions: [1.2.0, a1f4c07]
      source: *chart
      sources: [*chart, *git]
      resources:
        - {group: batch, kind: Job, name: migrate, syncPhase: PreSync, hookType: PreSync, hookPhase: Failed}
