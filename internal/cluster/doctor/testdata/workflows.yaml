apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: shop}
spec: {project: default, destination: {name: in-cluster}}
status:
  resources:
    - {group: argoproj.io, kind: Workflow, namespace: shop, name: loops, status: Synced}
    - {group: argoproj.io, kind: Workflow, namespace: shop, name: inherits, status: Synced}
    - {group: argoproj.io, kind: Workflow, namespace: shop, name: stays, status: Synced}
    - {group: argoproj.io, kind: Workflow, namespace: shop, name: retries, status: Synced}
    - {group: argoproj.io, kind: Workflow, namespace: shop, name: swept, status: OutOfSync}
    - {group: argoproj.io, kind: Workflow, namespace: shop, name: new, status: OutOfSync}
  operationState:
    phase: Succeeded
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - {group: argoproj.io, kind: Workflow, namespace: shop, name: swept, status: Synced}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  namespace: shop
  name: loops
  uid: loops
  annotations:
    argocd.argoproj.io/tracking-id: "shop:argoproj.io/Workflow:shop/loops"
spec: {ttlStrategy: {secondsAfterCompletion: 60}}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  namespace: shop
  name: inherits
  uid: inherits
  annotations:
    argocd.argoproj.io/tracking-id: "shop:argoproj.io/Workflow:shop/inherits"
status: {storedWorkflowTemplateSpec: {ttlStrategy: {secondsAfterSuccess: 5}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  namespace: shop
  name: stays
  uid: stays
  annotations:
    argocd.argoproj.io/tracking-id: "shop:argoproj.io/Workflow:shop/stays"
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  namespace: shop
  name: retries
  uid: retries
  annotations:
    argocd.argoproj.io/tracking-id: "shop:argoproj.io/Workflow:shop/retries"
spec: {ttlStrategy: {secondsAfterFailure: 60}}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  namespace: shop
  name: hook
  uid: hook
  annotations:
    argocd.argoproj.io/tracking-id: "shop:argoproj.io/Workflow:shop/hook"
    argocd.argoproj.io/hook: PreSync
spec: {ttlStrategy: {secondsAfterCompletion: 60}}
