apiVersion: argoproj.io/v1beta1
kind: ArgoCD
spec:
  server: {}
