apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/hook: PreSync
    hookhealth.io/spent: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
    hookhealth.io/spent-policy: ""
  creationTimestamp: "2026-01-01T00:00:00Z"
  finalizers:
  - argocd.argoproj.io/hook-finalizer
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
    batch.kubernetes.io/job-name: finished-hook
    controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
    job-name: finished-hook
  name: finished-hook
  namespace: shop
  uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
        batch.kubernetes.io/job-name: finished-hook
        controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
        job-name: finished-hook
    spec:
      containers:
      - command:
        - sleep
        image: example.com/task:1
        imagePullPolicy: IfNotPresent
        name: main
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeName: node
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  completionTime: "2026-01-01T00:00:00Z"
  conditions:
  - lastProbeTime: "2026-01-01T00:00:00Z"
    lastTransitionTime: "2026-01-01T00:00:00Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-01-01T00:00:00Z"
    lastTransitionTime: "2026-01-01T00:00:00Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-01-01T00:00:00Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
