# A few objects, cut down from what kubectl get -o yaml prints.
apiVersion: v1
kind: List
items:
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate
      namespace: shop
      annotations: {argocd.argoproj.io/hook: PreSync}
    spec: {completions: 1}
    status:
      startTime: "2026-03-02T09:00:00Z"
      active: 1
      conditions: [{type: Suspended, status: "False", reason: JobResumed}]
  - apiVersion: v1
    kind: ServiceAccount
    metadata: {name: web, namespace: shop}
  - apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec: {type: ClusterIP}
  - apiVersion: example.com/v1
    kind: Database
    metadata: {name: orders, namespace: shop}
    status: {phase: Ready}
  - apiVersion: example.com/v1
    kind: Database
    metadata: {name: reports, namespace: shop}
    status: {phase: Ready, lastBackup: Failed}
  - apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {name: web, namespace: shop}
    status:
      conditions: [{type: Ready, status: "True"}]
