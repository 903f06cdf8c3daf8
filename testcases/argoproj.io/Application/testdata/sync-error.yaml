apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
status:
  health:
    status: Healthy
  sync:
    status: Synced
  operationState:
    phase: Error
    message: Failed to load application project
