apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: reindex
  namespace: shop
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  replicatedJobs:
    - name: workers
      replicas: 2
status:
  terminalState: Failed
  conditions:
    - type: Failed
      status: "True"
      reason: FailedJobs
      message: reindex-workers-0 failed
