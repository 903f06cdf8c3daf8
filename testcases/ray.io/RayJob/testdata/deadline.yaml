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
  jobDeploymentStatus: Failed
  jobStatus: RUNNING
  reason: DeadlineExceeded
  message: it ran for more than 600 seconds
