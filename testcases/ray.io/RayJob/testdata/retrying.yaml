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
  jobDeploymentStatus: Retrying
  jobStatus: FAILED
