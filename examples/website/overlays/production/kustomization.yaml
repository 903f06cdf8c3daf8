apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
images:
  - {name: registry.example.com/website, newTag: 2.0.3}
replicas:
  - {name: website, count: 3}
