apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: embed
  namespace: shop
spec:
  entrypoint: python embed.py
status:
  jobDeploymentStatus: Suspended
