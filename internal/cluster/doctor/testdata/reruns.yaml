# Jobs that run again although the controller is running and their Application self-heals.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: shop}
spec: {destination: {name: in-cluster}, syncPolicy: {automated: {selfHeal: true}}}
status:
  resources:
    - {group: batch, kind: Job, namespace: shop, name: failed, status: Synced}
    - {group: batch, kind: Job, namespace: shop, name: skipped, status: Synced}
    - {group: batch, kind: Job, namespace: shop, name: failed-and-gone, status: OutOfSync}
    - {group: batch, kind: Job, namespace: shop, name: mended-and-gone, status: OutOfSync}
  operationState:
    phase: Succeeded
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: shop, name: failed-and-gone, status: Synced}
        - {group: batch, kind: Job, namespace: shop, name: mended-and-gone, status: Synced}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: failed
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/failed"
spec: {ttlSecondsAfterFinished: 1900000030}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2999-01-01T00:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: skipped
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/skipped"
    hookhealth.io/skip: "true"
spec: {ttlSecondsAfterFinished: 1900000030}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2999-01-01T00:00:00Z"}]}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: failed-and-gone}
involvedObject: {kind: Job, name: failed-and-gone, uid: failed-and-gone}
type: Warning
reason: BackoffLimitExceeded
lastTimestamp: "2021-01-01T00:00:00Z"
message: Job has reached the specified backoff limit
---
# This is from a run before the last sync.
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: mended-and-gone}
involvedObject: {kind: Job, name: mended-and-gone, uid: mended-and-gone}
type: Warning
reason: BackoffLimitExceeded
lastTimestamp: "2019-01-01T00:00:00Z"
message: Job has reached the specified backoff limit
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: hookhealth, name: hookhealth}
spec: {holderIdentity: leader, renewTime: "2999-01-01T00:00:00.000000Z"}
