apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: embed
  namespace: shop
  annotations:
    helm.sh/hook: pre-install
spec:
  entrypoint: python embed.py
  suspend: true
status:
  jobDeploymentStatus: Suspended
