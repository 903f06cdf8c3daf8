apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: slow}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: shop, name: migrate, hookType: PreSync, hookPhase: Running}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: migrate
  uid: migrate
  annotations:
    argocd.argoproj.io/tracking-id: "slow:batch/Job:shop/migrate"
    argocd.argoproj.io/hook: PreSync
spec: {selector: {matchLabels: {of: migrate}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: migrate-1
  uid: migrate-1
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {of: migrate}
status:
  phase: Running
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: paused}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: shop, name: queued, hookType: PreSync, hookPhase: Running}
        - {group: argoproj.io, kind: Workflow, namespace: shop, name: approval, hookType: PreSync, hookPhase: Running}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: queued
  uid: queued
  annotations:
    argocd.argoproj.io/tracking-id: "paused:batch/Job:shop/queued"
    argocd.argoproj.io/hook: PreSync
spec: {suspend: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  namespace: shop
  name: approval
  uid: approval
  annotations:
    argocd.argoproj.io/tracking-id: "paused:argoproj.io/Workflow:shop/approval"
    argocd.argoproj.io/hook: PreSync
status: {phase: Running, nodes: {a: {type: Suspend, phase: Running}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: ended}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    retryCount: 2
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: shop, name: spent, hookType: PreSync, hookPhase: Running}
        - {group: batch, kind: Job, namespace: shop, name: deleted, hookType: PreSync, hookPhase: Running}
        - {group: batch, kind: Job, namespace: shop, name: unread, hookType: PreSync, hookPhase: Running}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: spent
  uid: spent
  annotations:
    argocd.argoproj.io/tracking-id: "ended:batch/Job:shop/spent"
    argocd.argoproj.io/hook: PreSync
    hookhealth.io/spent: spent
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: deleted
  uid: deleted
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [argocd.argoproj.io/hook-finalizer]
  annotations:
    argocd.argoproj.io/tracking-id: "ended:batch/Job:shop/deleted"
    argocd.argoproj.io/hook: PreSync
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: unread
  uid: unread
  annotations:
    argocd.argoproj.io/tracking-id: "ended:batch/Job:shop/unread"
    argocd.argoproj.io/hook: PreSync
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: wave}
spec: {project: default, destination: {name: in-cluster}}
status:
  resources:
    - {group: apps, kind: Deployment, namespace: shop, name: web, health: {status: Progressing, message: 1 of 3 are updated}}
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - {group: apps, kind: Deployment, namespace: shop, name: web, status: Synced, hookPhase: Running}
        - {group: apps, kind: Deployment, namespace: shop, name: api, status: Synced, hookPhase: Running}
        - {group: apps, kind: Deployment, namespace: shop, name: lost, status: Synced, hookPhase: Running}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: shop
  name: web
  uid: web
  annotations:
    argocd.argoproj.io/tracking-id: "wave:apps/Deployment:shop/web"
status: {conditions: [{type: Available, status: "False", message: Too few replicas.}]}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: shop
  name: api
  uid: api
  annotations:
    argocd.argoproj.io/tracking-id: "wave:apps/Deployment:shop/api"
spec: {selector: {matchLabels: {of: api}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: api-1
  uid: api-1
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {of: api}
status:
  phase: Pending
  containerStatuses:
    - {name: main, state: {waiting: {reason: CrashLoopBackOff, message: 'back-off 5m0s'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: retrying}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    finishedAt: "2020-01-01T00:00:00Z"
    retryCount: 3
    message: "a task failed. Retrying attempt #3 at 1:00AM."
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: shop, name: check, hookType: PreSync, hookPhase: Failed, message: It has failed}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: pruning}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    message: waiting for deletion of /Secret/old
    syncResult:
      resources:
        - {kind: Secret, namespace: shop, name: old, status: Pruned, hookPhase: Succeeded}
---
apiVersion: v1
kind: Secret
metadata:
  namespace: shop
  name: old
  uid: old
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [example.com/keep]
  annotations:
    argocd.argoproj.io/tracking-id: "pruning:/Secret:shop/old"
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: confirming}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    message: waiting for pruning confirmation of /Secret/data
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: window}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    message: Sync operation blocked by sync window
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: terminating}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Terminating
    startedAt: "2020-01-01T00:00:00Z"
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: silent}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    message: one or more tasks are running
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: overlooked
  managedFields: [{manager: argocd-server, time: "2020-01-01T00:00:00Z", fieldsV1: {"f:operation": {}}}]
spec: {project: default, destination: {name: in-cluster}}
operation: {sync: {}}
---
# It is within the grace period.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: young}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2999-01-01T00:00:00Z"
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: hookhealth, name: hookhealth}
spec: {holderIdentity: leader, renewTime: "2999-01-01T00:00:00.000000Z"}
