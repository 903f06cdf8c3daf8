apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: shop}
spec: {destination: {server: "https://here.example.com/"}}
status:
  resources:
    - {group: batch, kind: Job, namespace: shop, name: seed, status: Synced}
    - {group: batch, kind: Job, namespace: shop, name: swept, status: OutOfSync}
    - {group: batch, kind: Job, namespace: shop, name: young, status: Synced}
    - {group: batch, kind: Job, namespace: shop, name: new, status: OutOfSync}
  operationState:
    phase: Succeeded
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: shop, name: swept, status: Synced}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: seed
  annotations: {argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/seed", argocd.argoproj.io/sync-options: Force=true}
spec: {ttlSecondsAfterFinished: 3600}
---
apiVersion: batch/v1
kind: Job
metadata: {namespace: shop, name: overdue, annotations: {argocd.argoproj.io/tracking-id: "gone:batch/Job:shop/overdue"}}
spec: {ttlSecondsAfterFinished: 1900000030}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {namespace: shop, name: copied}
spec: {ttlSecondsAfterFinished: 1900000030}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: hookhealth, name: hookhealth}
spec: {holderIdentity: leader, renewTime: "2999-01-01T00:00:00.000000Z"}
---
# The controller has had no time to park this one.
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: young
  creationTimestamp: "2999-01-01T00:00:00Z"
  annotations: {argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/young", argocd.argoproj.io/sync-options: Force=true}
spec: {ttlSecondsAfterFinished: 3600}
---
# This argocd-cm does not ignore the TTL, so the controller leaves it unparked.
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: healed
  annotations: {argocd.argoproj.io/tracking-id: "healing:batch/Job:shop/healed"}
spec: {ttlSecondsAfterFinished: 3600}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: healing}
spec: {destination: {name: in-cluster}, syncPolicy: {automated: {selfHeal: true}}}
status:
  resources:
    - {group: batch, kind: Job, namespace: shop, name: healed, status: Synced}
