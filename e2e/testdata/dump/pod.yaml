apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2025-06-11T14:02:03Z"
  generateName: cart-NUMBER-6d5c9b7f84-
  labels: {app: cart, pod-template-hash: 6d5c9b7f84}
  name: cart-NUMBER-6d5c9b7f84-x2k8p
  namespace: shop
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: cart-NUMBER-6d5c9b7f84
    uid: 0e7c3a19-42b6-4f0d-8c27-91d5a6b3e8f2
  resourceVersion: "48211880"
  uid: c4a92e67-1b38-4d5f-a0e9-7f26b8d1c3a5
spec:
  containers:
  - env: [{name: LOG_LEVEL, value: info}]
    image: registry.example.com/cart:2.4.1
    imagePullPolicy: IfNotPresent
    name: cart
    ports: [{containerPort: 8080, name: http, protocol: TCP}]
    readinessProbe:
      failureThreshold: 3
      httpGet: {path: /ready, port: http, scheme: HTTP}
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 1
    resources:
      limits: {memory: 256Mi}
      requests: {cpu: 100m, memory: 128Mi}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-9fz4t, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: worker-12
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-9fz4t
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {expirationSeconds: 3607, path: token}
      - configMap:
          items: [{key: ca.crt, path: ca.crt}]
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
            path: namespace
status:
  conditions:
  - {lastProbeTime: null, lastTransitionTime: "2025-06-11T14:02:05Z", status: "True", type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: "2025-06-11T14:02:03Z", status: "True", type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: "2025-06-11T14:02:16Z", status: "True", type: Ready}
  - {lastProbeTime: null, lastTransitionTime: "2025-06-11T14:02:16Z", status: "True", type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: "2025-06-11T14:02:03Z", status: "True", type: PodScheduled}
  containerStatuses:
  - containerID: containerd://3f9a1c7e5b2d48069e1f7a3c5d8b20e64c9f1a7b3e5d2c8069f4a1b7c3e5d928
    image: registry.example.com/cart:2.4.1
    imageID: registry.example.com/cart@sha256:8c2e6a4f1d9b37505e8a2c6f4b1d97303a5e8c2f6d4b19707c3a5e8f2b6d4190
    lastState: {}
    name: cart
    ready: true
    restartCount: 0
    started: true
    state:
      running: {startedAt: "2025-06-11T14:02:05Z"}
  hostIP: 192.0.2.12
  hostIPs: [{ip: 192.0.2.12}]
  phase: Running
  podIP: 198.51.100.37
  podIPs: [{ip: 198.51.100.37}]
  qosClass: Burstable
  startTime: "2025-06-11T14:02:03Z"
