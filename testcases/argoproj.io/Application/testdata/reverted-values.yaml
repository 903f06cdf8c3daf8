apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  source: {repoURL: "https://charts.example.com", chart: shop, targetRevision: 1.2.0, helm: {values: "tag: v1"}}
status:
  health:
    status: Healthy
  sync:
    status: Synced
    revision: 1.2.0
    comparedTo:
      source: {repoURL: "https://charts.example.com", chart: shop, targetRevision: 1.2.0, helm: {values: "tag: v1"}}
  operationState:
    phase: Failed
    message: one or more synchronization tasks completed unsuccessfully
    syncResult:
      revision: 1.2.0
      source: {repoURL: "https://charts.example.com", chart: shop, targetRevision: 1.2.0, helm: {values: "tag: v2"}}
      resources:
        - {group: batch, kind: Job, name: migrate, syncPhase: PreSync, hookType: PreSync, hookPhase: Failed}
