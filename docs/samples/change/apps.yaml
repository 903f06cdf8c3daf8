apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: services
spec:
  generators:
    - list:
        elements: [{name: shop}, {name: orders}, {name: billing}]
  template:
    metadata:
      name: "{{name}}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform.git
        path: "{{name}}"
      destination:
        name: in-cluster
        namespace: "{{name}}"
      syncPolicy:
        automated: {prune: true}
