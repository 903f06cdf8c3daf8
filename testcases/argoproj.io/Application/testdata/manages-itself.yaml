apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
operation:
  sync: {}
status:
  health:
    status: Progressing
  sync:
    status: OutOfSync
  resources:
    - {group: argoproj.io, kind: Application, namespace: argocd, name: shop}
  operationState:
    phase: Running
    message: waiting for completion of hook
