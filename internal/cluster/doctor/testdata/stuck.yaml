apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: syncing}
spec: {destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: shop, name: vanished, hookType: PreSync, hookPhase: Running}
        - {group: batch, kind: Job, namespace: shop, name: cleaned-up, hookType: PreSync, hookPhase: Succeeded}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: blocked
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [resources-finalizer.argocd.argoproj.io]
status: {conditions: [{type: DeletionError, message: refused}]}
---
apiVersion: v1
kind: Secret
metadata:
  namespace: shop
  name: protected
  labels: {app.kubernetes.io/instance: blocked}
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [example.com/protect]
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: deregister
  annotations: {helm.sh/hook: post-delete, argocd.argoproj.io/tracking-id: "blocked:batch/Job:shop/deregister"}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: panicked
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [post-delete-finalizer.argocd.argoproj.io]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: unsaved
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [pre-delete-finalizer.argocd.argoproj.io]
status:
  conditions:
    - {type: DeletionError, message: "error executing pre-delete hooks: PreDelete hook(s) failed: shop/backup"}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: leaky
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [resources-finalizer.argocd.argoproj.io]
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: leaked
  annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/tracking-id: "leaky:batch/Job:shop/leaked"}
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [argocd.argoproj.io/hook-finalizer]
