apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: embed
  namespace: shop
spec:
  entrypoint: python embed.py
  suspend: true
status:
  jobDeploymentStatus: Suspended
