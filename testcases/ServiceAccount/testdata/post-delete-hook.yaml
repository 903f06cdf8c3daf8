apiVersion: v1
kind: ServiceAccount
metadata:
  name: cleanup
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PostDelete
