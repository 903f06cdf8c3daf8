apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
status:
  health:
    status: Healthy
  sync:
    status: Unknown
  conditions:
    - type: ComparisonError
      message: "Failed to load target state: shop: app path does not exist"
