apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: reindex
  namespace: shop
  annotations:
    helm.sh/hook: pre-install
spec:
  replicatedJobs:
    - name: workers
      replicas: 2
  suspend: true
status:
  conditions:
    - type: Suspended
      status: "True"
