apiVersion: v1
kind: Namespace
metadata:
  name: queues
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: example.com/v1
kind: Queue
metadata:
  name: orders
  annotations: {argocd.argoproj.io/sync-wave: "1"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: prepare
  annotations: {argocd.argoproj.io/hook: PreSync}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: prepare, image: "queues:1"}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: drain
  annotations: {argocd.argoproj.io/hook: PreDelete}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: drain, image: "queues:1"}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  annotations: {argocd.argoproj.io/sync-wave: "2"}
spec:
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec:
      containers: [{name: worker, image: "queues:1"}]
