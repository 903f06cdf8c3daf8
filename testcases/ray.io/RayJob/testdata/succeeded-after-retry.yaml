apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: embed
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  entrypoint: python embed.py
  backoffLimit: 2
status:
  jobDeploymentStatus: Complete
  jobStatus: SUCCEEDED
  failed: 1
  succeeded: 1
