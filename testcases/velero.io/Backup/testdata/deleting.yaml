apiVersion: velero.io/v1
kind: Backup
metadata:
  name: before-upgrade
  namespace: velero
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  includedNamespaces:
    - shop
status:
  phase: Deleting
