apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform.git
    path: shop
  destination: {name: in-cluster, namespace: shop}
