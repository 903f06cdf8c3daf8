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
  conditions:
    - type: SyncError
      message: "Skipping sync attempt to [a1f4c07]: auto-sync will wipe out all resources"
