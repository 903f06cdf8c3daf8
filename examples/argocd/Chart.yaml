# Argo CD itself is installed by hand, with:
#   helm upgrade --install argocd ./argocd --namespace argocd --create-namespace --dependency-update
apiVersion: v2
name: argocd
version: 1.0.0
dependencies:
  - name: argo-cd
    version: 10.11.0
    repository: https://argoproj.github.io/argo-helm
