apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: shop}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: shop, name: no-account, hookType: PreSync, hookPhase: Running}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: no-account
  uid: no-account
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/no-account"
    argocd.argoproj.io/hook: PreSync
spec: {selector: {matchLabels: {of: no-account}}}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: no-account}
involvedObject: {uid: no-account}
type: Warning
reason: FailedCreate
lastTimestamp: "2021-01-01T00:00:00Z"
message: 'Error creating: error looking up service account shop/db: serviceaccount "db" not found'
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: over-quota
  uid: over-quota
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/over-quota"
spec: {selector: {matchLabels: {of: over-quota}}}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: over-quota}
involvedObject: {uid: over-quota}
type: Warning
reason: FailedCreate
lastTimestamp: "2021-01-01T00:00:00Z"
message: 'Error creating: pods "over-quota-1" is forbidden: exceeded quota: small'
---
# It has had a Pod since its Event.
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: recovered
  uid: recovered
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/recovered"
spec: {selector: {matchLabels: {of: recovered}}}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: recovered}
involvedObject: {uid: recovered}
type: Warning
reason: FailedCreate
lastTimestamp: "2021-01-01T00:00:00Z"
message: 'exceeded quota: small'
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: recovered-1
  uid: recovered-1
  creationTimestamp: "2022-01-01T00:00:00Z"
  labels: {of: recovered}
status:
  phase: Failed
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: no-image
  uid: no-image
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/no-image"
spec: {selector: {matchLabels: {of: no-image}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: no-image-1
  uid: no-image-1
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {of: no-image}
status:
  phase: Pending
  containerStatuses:
    - {name: main, state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image "task:9"'}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: no-secret
  uid: no-secret
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/no-secret"
spec: {selector: {matchLabels: {of: no-secret}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: no-secret-1
  uid: no-secret-1
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {of: no-secret}
status:
  phase: Pending
  containerStatuses:
    - {name: main, state: {waiting: {reason: CreateContainerConfigError, message: 'secret "db" not found'}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: no-volume
  uid: no-volume
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/no-volume"
spec: {selector: {matchLabels: {of: no-volume}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: no-volume-1
  uid: no-volume-1
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {of: no-volume}
status:
  phase: Pending
  containerStatuses:
    - {name: main, state: {waiting: {reason: ContainerCreating, message: ''}}}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: no-volume-1}
involvedObject: {uid: no-volume-1}
type: Warning
reason: FailedMount
lastTimestamp: "2021-01-01T00:00:00Z"
message: 'MountVolume.SetUp failed for volume "tls" : secret "tls" not found'
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: no-node
  uid: no-node
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/no-node"
spec: {selector: {matchLabels: {of: no-node}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: no-node-1
  uid: no-node-1
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {of: no-node}
status:
  phase: Pending
  conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: 0/3 nodes are available.}]
---
# One Pod runs while the other waits, which is no fault.
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: takes-turns
  uid: takes-turns
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/takes-turns"
spec: {selector: {matchLabels: {of: takes-turns}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: takes-turns-1
  uid: takes-turns-1
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {of: takes-turns}
status:
  phase: Pending
  conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: 0/3 nodes are available.}]
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: takes-turns-2
  uid: takes-turns-2
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {of: takes-turns}
status:
  phase: Running
---
# Its Pod is within the grace period.
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: young
  uid: young
  annotations:
    argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/young"
spec: {selector: {matchLabels: {of: young}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: young-1
  uid: young-1
  creationTimestamp: "2999-01-01T00:00:00Z"
  labels: {of: young}
status:
  phase: Pending
  conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: 0/3 nodes are available.}]
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  namespace: shop
  name: flow
  uid: flow
  annotations:
    argocd.argoproj.io/tracking-id: "shop:argoproj.io/Workflow:shop/flow"
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: flow-1
  uid: flow-1
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {workflows.argoproj.io/workflow: flow}
status:
  phase: Pending
  containerStatuses:
    - {name: main, state: {waiting: {reason: ErrImagePull, message: 'not found'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  namespace: shop
  name: flow-over-quota
  uid: flow-over-quota
  annotations:
    argocd.argoproj.io/tracking-id: "shop:argoproj.io/Workflow:shop/flow-over-quota"
status: {nodes: {a: {phase: Pending, message: 'pods "a" is forbidden: exceeded quota: small'}}}
