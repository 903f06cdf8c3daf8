apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: embed
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PostDelete
spec:
  entrypoint: python embed.py
  suspend: true
status:
  jobDeploymentStatus: Suspended
