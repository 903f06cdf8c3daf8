apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cleanup
  annotations:
    argocd.argoproj.io/hook: PostDelete
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, delete]
