apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
    batch.kubernetes.io/job-name: pod-failure-policy
    controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
    job-name: pod-failure-policy
  name: pod-failure-policy
  namespace: shop
  uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes:
        operator: In
        values:
        - 42
  podReplacementPolicy: Failed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
        batch.kubernetes.io/job-name: pod-failure-policy
        controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
        job-name: pod-failure-policy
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
  conditions:
  - lastProbeTime: "2026-01-01T00:00:00Z"
    lastTransitionTime: "2026-01-01T00:00:00Z"
    message: Container main for pod shop/pod-failure-policy-xxxxx failed with exit
      code 42 matching FailJob rule at index 0
    reason: PodFailurePolicy
    status: "True"
    type: FailureTarget
  - lastProbeTime: "2026-01-01T00:00:00Z"
    lastTransitionTime: "2026-01-01T00:00:00Z"
    message: Container main for pod shop/pod-failure-policy-xxxxx failed with exit
      code 42 matching FailJob rule at index 0
    reason: PodFailurePolicy
    status: "True"
    type: Failed
  failed: 1
  ready: 0
  startTime: "2026-01-01T00:00:00Z"
  terminating: 0
  uncountedTerminatedPods: {}
