apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: embed
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  entrypoint: python embed.py
status:
  jobDeploymentStatus: Running
  jobStatus: SUCCEEDED
