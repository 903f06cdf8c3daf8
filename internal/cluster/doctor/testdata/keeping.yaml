apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: shop}
spec: {project: default, destination: {name: in-cluster}}
status:
  resources:
    - {group: batch, kind: Job, namespace: shop, name: plain, status: Synced}
    - {group: batch, kind: Job, namespace: shop, name: forced, status: Synced}
    - {group: batch, kind: Job, namespace: shop, name: wanted, status: Synced}
    - {group: batch, kind: Job, namespace: shop, name: outlived, status: Synced}
    - {group: batch, kind: Job, namespace: shop, name: let-go, status: OutOfSync}
  operationState:
    phase: Succeeded
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: shop, name: let-go, status: Synced}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: plain
  uid: plain
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/plain"
spec: {ttlSecondsAfterFinished: 1900000030}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2999-01-01T00:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: forced
  uid: forced
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/forced"
    argocd.argoproj.io/sync-options: Force=true
spec: {ttlSecondsAfterFinished: 1900000030}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: wanted
  uid: wanted
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/wanted"
    hookhealth.io/keep: "true"
spec: {ttlSecondsAfterFinished: 1900000030}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
# Only a controller with --keep-jobs always leaves this one.
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: outlived
  uid: outlived
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/outlived"
spec: {ttlSecondsAfterFinished: 1900000030}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: healing}
spec: {project: default, destination: {name: in-cluster}, syncPolicy: {automated: {selfHeal: true}}}
status:
  resources:
    - {group: batch, kind: Job, namespace: shop, name: healed, status: Synced}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: healed
  uid: healed
  annotations:
    argocd.argoproj.io/tracking-id: "healing:batch/Job:shop/healed"
spec: {ttlSecondsAfterFinished: 1900000030}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: hookhealth, name: hookhealth}
spec: {holderIdentity: leader, renewTime: "2999-01-01T00:00:00.000000Z"}
