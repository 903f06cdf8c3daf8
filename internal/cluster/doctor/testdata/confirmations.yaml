# Only the first object holds this deletion: the others are absent, spared or not marked.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: guarded
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec: {destination: {name: in-cluster}}
status:
  resources:
    - {kind: Secret, namespace: shop, name: keys, requiresDeletionConfirmation: true}
    - {kind: Secret, namespace: shop, name: absent, requiresDeletionConfirmation: true}
    - {kind: Secret, namespace: shop, name: spared, requiresDeletionConfirmation: true}
    - {kind: Secret, namespace: shop, name: kept, requiresDeletionConfirmation: true}
    - {kind: Secret, namespace: shop, name: plain}
    - {group: apiextensions.k8s.io, kind: CustomResourceDefinition, name: queues.example.com, requiresDeletionConfirmation: true}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: keys, labels: {app.kubernetes.io/instance: guarded}}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: plain, labels: {app.kubernetes.io/instance: guarded}}}
---
apiVersion: v1
kind: Secret
metadata:
  namespace: shop
  name: spared
  labels: {app.kubernetes.io/instance: guarded}
  annotations: {argocd.argoproj.io/sync-options: "Prune=confirm, Delete=false"}
---
apiVersion: v1
kind: Secret
metadata: {namespace: shop, name: kept, labels: {app.kubernetes.io/instance: guarded}, annotations: {helm.sh/resource-policy: keep}}
---
# The status alone shows it, and an approval of an earlier prune does not count.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: team
  name: remote
  annotations: {argocd.argoproj.io/deletion-approved: "2019-01-01T00:00:00Z"}
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [resources-finalizer.argocd.argoproj.io/background]
spec: {destination: {server: "https://eu.example.com"}}
status:
  resources:
    - {kind: Secret, namespace: eu, name: a, requiresDeletionConfirmation: true}
    - {kind: Secret, namespace: eu, name: b, requiresDeletionConfirmation: true}
    - {kind: Secret, namespace: eu, name: c, requiresDeletionConfirmation: true}
    - {kind: Secret, namespace: eu, name: d, requiresDeletionConfirmation: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: approved
  annotations: {argocd.argoproj.io/deletion-approved: "2020-01-01T00:00:00Z"}
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec: {destination: {name: in-cluster}}
status: {resources: [{kind: Secret, namespace: shop, name: keys, requiresDeletionConfirmation: true}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: orphaning
  deletionTimestamp: "2020-01-01T00:00:00Z"
  finalizers: [post-delete-finalizer.argocd.argoproj.io]
spec: {destination: {name: in-cluster}}
status: {resources: [{kind: Secret, namespace: shop, name: keys, requiresDeletionConfirmation: true}]}
---
# A deletion waits for a sync, which waits in the words of an older Argo CD.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  name: pruning
  annotations: {argocd.argoproj.io/deletion-approved: "true"}
  ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: teams, uid: "1"}]
  deletionTimestamp: "2020-01-02T00:00:00Z"
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec: {destination: {name: in-cluster}}
operation: {sync: {}}
status:
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    message: Waiting for pruning confirmation of v1/Secret/old and 2 more resources
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: unheard, annotations: {argocd.argoproj.io/deletion-approved: "2020-01-01T00:00:01Z"}}
spec: {destination: {name: in-cluster}}
operation: {sync: {}}
status:
  operationState: {phase: Running, startedAt: "2020-01-01T00:00:00Z", message: waiting for pruning confirmation of /Secret/old}
