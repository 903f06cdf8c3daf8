apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: website
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - git:
        repoURL: https://git.example.com/platform.git
        revision: main
        directories:
          - path: website/overlays/*
  template:
    metadata:
      name: website-{{.path.basename}}
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform.git
        targetRevision: main
        path: "{{.path.path}}"
      destination:
        server: https://kubernetes.default.svc
        namespace: website-{{.path.basename}}
      syncPolicy:
        automated: {prune: true, selfHeal: true}
        syncOptions: [CreateNamespace=true]
