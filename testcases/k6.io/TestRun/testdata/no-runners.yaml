apiVersion: k6.io/v1alpha1
kind: TestRun
metadata:
  name: smoke
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  parallelism: 0
