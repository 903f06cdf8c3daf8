apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
    batch.kubernetes.io/job-name: parked
    controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
    job-name: parked
  name: parked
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
        batch.kubernetes.io/job-name: parked
        controller-uid: 3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6
        job-name: parked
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
  ttlSecondsAfterFinished: 1900000030
status: {}
