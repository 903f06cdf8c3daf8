# An example that installs deploy/base. Put in your own repository and image.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: hookhealth
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/hookhealth.git
    path: deploy/base
    kustomize:
      images:
        - hookhealth=registry.example.com/hookhealth:1
  destination:
    server: https://kubernetes.default.svc
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
