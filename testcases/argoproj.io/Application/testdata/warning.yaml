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
  conditions:
    - type: OrphanedResourceWarning
      message: "Application has 1 orphaned resources"
