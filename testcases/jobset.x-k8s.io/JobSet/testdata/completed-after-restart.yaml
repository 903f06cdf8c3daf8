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
  restarts: 1
  terminalState: Completed
  conditions:
    - type: RestartingJobSet
      status: "False"
    - type: Completed
      status: "True"
      reason: AllJobsCompleted
