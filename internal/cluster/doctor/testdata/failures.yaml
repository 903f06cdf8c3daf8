apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: kept}
spec: {project: default, destination: {name: in-cluster}}
status:
  resources:
    - {group: batch, kind: Job, namespace: shop, name: seed, status: OutOfSync}
  operationState:
    phase: Failed
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - group: batch
          kind: Job
          namespace: shop
          name: seed
          status: SyncFailed
          message: 'Job.batch "seed" is invalid: spec.template: field is immutable'
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: seed
  uid: seed
  annotations:
    argocd.argoproj.io/tracking-id: "kept:batch/Job:shop/seed"
spec: {ttlSecondsAfterFinished: 1900000030}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: hooked}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Failed
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - group: batch
          kind: Job
          namespace: shop
          name: migrate
          status: SyncFailed
          message: 'Job.batch "migrate" is invalid: spec.template: field is immutable'
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: migrate
  uid: migrate
  annotations:
    argocd.argoproj.io/tracking-id: "hooked:batch/Job:shop/migrate"
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/hook-delete-policy: HookSucceeded
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: compared
  annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=true}
spec: {project: default, destination: {name: in-cluster}}
status:
  resources:
    - {group: batch, kind: Job, namespace: shop, name: load, status: Unknown}
  conditions:
    - {type: ComparisonError, message: 'Job.batch "load" is invalid: spec.template: field is immutable'}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: shop
  name: load
  uid: load
  annotations:
    argocd.argoproj.io/tracking-id: "compared:batch/Job:shop/load"
    # Adding Force=true would not help, since the diff fails first.
    argocd.argoproj.io/sync-options: Replace=true
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: cleared}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Failed
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - group: batch
          kind: Job
          namespace: shop
          name: gone
          status: SyncFailed
          message: 'Job.batch "gone" is invalid: spec.template: field is immutable'
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: remote}
spec: {project: default, destination: {server: "https://spoke.example.com"}}
status:
  operationState:
    phase: Failed
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - group: batch
          kind: Job
          namespace: shop
          name: seed
          status: SyncFailed
          message: 'Job.batch "seed" is invalid: spec.template: field is immutable'
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: other}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Failed
    startedAt: "2020-01-01T00:00:00Z"
    message: 'CronJob.batch "nightly" is invalid: spec.template: field is immutable'
---
# Without its group, this may be any kind that is called Job. The controller does not act on it either.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: ungrouped}
spec: {project: default, destination: {name: in-cluster}}
status:
  operationState:
    phase: Failed
    startedAt: "2020-01-01T00:00:00Z"
    message: 'The Job "train" is invalid: spec.queue: field is immutable'
