apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: billing, namespace: argocd}
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform.git
    path: biling
  destination: {name: in-cluster, namespace: billing}
