apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cleanup
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PostDelete
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, delete]
