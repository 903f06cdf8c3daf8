apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  source: {repoURL: "https://charts.example.com", chart: shop, targetRevision: 1.3.0}
status:
  health:
    status: Healthy
  sync:
    status: Synced
    revision: 1.2.0
    comparedTo:
      source: {repoURL: "https://charts.example.com", chart: shop, targetRevision: 1.2.0}
  operationState:
    phase: Succeeded
    message: successfully synced
    syncResult:
      revision: 1.2.0
      source: {repoURL: "https://charts.example.com", chart: shop, targetRevision: 1.2.0}
