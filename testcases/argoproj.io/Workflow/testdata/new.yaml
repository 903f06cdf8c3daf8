apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: release
  namespace: shop
  uid: 7d1c1a52-3a0e-4b7e-9c55-0f6f2f1e8a10
spec:
  workflowTemplateRef:
    name: release
