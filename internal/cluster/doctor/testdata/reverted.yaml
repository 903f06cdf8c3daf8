# Git was reverted, or the sync was a rollback. A namesake that differs is another matter.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: reverted}
spec: {project: default, destination: {name: in-cluster}}
status:
  reconciledAt: "2020-01-03T00:00:00Z"
  resources:
    - {group: batch, kind: Job, namespace: reverted, name: seed, status: Synced}
    - {group: batch, kind: Job, namespace: other, name: seed, status: OutOfSync}
  operationState:
    phase: Failed
    startedAt: "2020-01-02T00:00:00Z"
    finishedAt: "2020-01-02T00:00:05Z"
    syncResult:
      resources:
        - group: batch
          kind: Job
          namespace: reverted
          name: seed
          status: SyncFailed
          message: 'Job.batch "seed" is invalid: spec.template: field is immutable'
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: reverted
  name: seed
  annotations: {argocd.argoproj.io/tracking-id: "reverted:batch/Job:reverted/seed"}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
# The comparison is from before the push on which the sync failed.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: stale}
spec: {project: default, destination: {name: in-cluster}}
status:
  reconciledAt: "2020-01-01T00:00:00Z"
  resources:
    - {group: batch, kind: Job, namespace: stale, name: seed, status: Synced}
  operationState:
    phase: Failed
    startedAt: "2020-01-02T00:00:00Z"
    finishedAt: "2020-01-02T00:00:05Z"
    syncResult:
      resources:
        - group: batch
          kind: Job
          namespace: stale
          name: seed
          status: SyncFailed
          message: 'Job.batch "seed" is invalid: spec.template: field is immutable'
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: stale
  name: seed
  annotations: {argocd.argoproj.io/tracking-id: "stale:batch/Job:stale/seed"}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
---
# Each retry is of the revision that failed.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: retrying}
spec: {project: default, destination: {name: in-cluster}}
status:
  reconciledAt: "2020-01-03T00:00:00Z"
  resources:
    - {group: batch, kind: Job, namespace: retrying, name: seed, status: Synced}
  operationState:
    phase: Running
    retryCount: 1
    message: one or more objects failed to apply
    startedAt: "2020-01-02T00:00:00Z"
    finishedAt: "2020-01-02T00:00:05Z"
    syncResult:
      resources:
        - group: batch
          kind: Job
          namespace: retrying
          name: seed
          status: SyncFailed
          message: 'Job.batch "seed" is invalid: spec.template: field is immutable'
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: retrying
  name: seed
  annotations: {argocd.argoproj.io/tracking-id: "retrying:batch/Job:retrying/seed"}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
