apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
status:
  health:
    status: Unknown
  sync:
    status: Unknown
  conditions:
    - type: InvalidSpecError
      message: "Application referencing project shop which does not exist"
