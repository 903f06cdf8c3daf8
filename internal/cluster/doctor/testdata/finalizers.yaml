apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: syncing}
operation: {sync: {}}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: needed
  finalizers: [argocd.argoproj.io/hook-finalizer]
  annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/tracking-id: "syncing:batch/Job:shop/needed"}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: leaked
  finalizers: [argocd.argoproj.io/hook-finalizer]
  annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/tracking-id: "gone:batch/Job:shop/leaked"}
---
apiVersion: v1
kind: Secret
metadata:
  namespace: shop
  name: leaked
  finalizers: [argocd.argoproj.io/hook-finalizer]
  annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/tracking-id: "gone:/Secret:shop/leaked"}
---
apiVersion: v1
kind: Secret
metadata:
  namespace: shop
  name: replaced
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [argocd.argoproj.io/hook-finalizer]
  annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/tracking-id: "syncing:/Secret:shop/replaced"}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: foreign
  finalizers: [argocd.argoproj.io/hook-finalizer]
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/tracking-id: "gone:batch/Job:shop/foreign"
    argocd.argoproj.io/installation-id: other
---
apiVersion: batch/v1
kind: Job
metadata: {namespace: shop, name: untracked, finalizers: [argocd.argoproj.io/hook-finalizer]}
