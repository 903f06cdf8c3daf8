apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
status:
  health:
    status: Healthy
  sync:
    status: OutOfSync
  resources:
    - {group: argoproj.io, kind: Application, namespace: argocd, name: child}
  operationState:
    phase: Succeeded
    message: successfully synced
