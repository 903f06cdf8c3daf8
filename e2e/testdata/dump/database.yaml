apiVersion: example.com/v1
kind: Database
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: shop:example.com/Database:shop/orders-NUMBER
  creationTimestamp: "2025-03-04T09:11:58Z"
  finalizers: [example.com/backup]
  generation: 3
  labels: {team: checkout}
  name: orders-NUMBER
  namespace: shop
  resourceVersion: "47998213"
  uid: e3b8f1d6-59c2-4a07-8d64-2c1f7e9a0b35
spec:
  backup: {retention: 14d, schedule: 0 3 * * *}
  engine: postgres
  instances: 3
  storage: {class: fast, size: 50Gi}
  version: "17"
status:
  conditions:
  - lastTransitionTime: "2025-06-10T22:41:09Z"
    message: One of the three instances is still replaying its log, and takes no reads until it has caught up
    observedGeneration: 3
    reason: ReplicaBehind
    status: "False"
    type: Ready
  observedGeneration: 3
  primary: orders-NUMBER-1
  readyInstances: 2
