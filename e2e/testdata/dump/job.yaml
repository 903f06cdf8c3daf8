apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/tracking-id: shop:batch/Job:shop/migrate-NUMBER
  creationTimestamp: "2025-06-11T14:00:51Z"
  generation: 1
  labels: {app: cart}
  name: migrate-NUMBER
  namespace: shop
  resourceVersion: "48211302"
  uid: 71c5e9a3-08d4-4b62-9f1e-a4d3c6b2e750
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels: {batch.kubernetes.io/controller-uid: 71c5e9a3-08d4-4b62-9f1e-a4d3c6b2e750}
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 71c5e9a3-08d4-4b62-9f1e-a4d3c6b2e750
        batch.kubernetes.io/job-name: migrate-NUMBER
    spec:
      containers:
      - command: [sh, -c, "migrate up 2>&1 && echo done"]
        image: registry.example.com/cart:2.4.1
        imagePullPolicy: IfNotPresent
        name: migrate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  completionTime: "2025-06-11T14:01:37Z"
  conditions:
  - lastProbeTime: "2025-06-11T14:01:37Z"
    lastTransitionTime: "2025-06-11T14:01:37Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2025-06-11T14:00:51Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
