apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  sources:
    - {repoURL: https://git.example.com/values.git, ref: values}
    - {repoURL: https://charts.example.com, chart: shop, targetRevision: 2.0.0}
status:
  health:
    status: Healthy
  sync:
    status: Synced
    comparedTo:
      sources:
        - {repoURL: https://git.example.com/values.git, ref: values}
        - {repoURL: https://charts.example.com, chart: shop, targetRevision: 1.0.0}
