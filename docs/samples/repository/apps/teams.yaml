apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: teams}
spec:
  goTemplate: true
  generators:
    - git:
        repoURL: https://git.example.com/platform.git
        revision: HEAD
        directories: [{path: teams/*}]
  template:
    metadata: {name: "team-{{ .path.basename }}"}
    spec:
      project: default
      source: {repoURL: https://git.example.com/platform.git, path: "{{ .path.path }}"}
      destination: {name: in-cluster, namespace: "{{ .path.basename }}"}
