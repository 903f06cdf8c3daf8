apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: shop:apps/Deployment:shop/cart-NUMBER
    deployment.kubernetes.io/revision: "7"
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"labels":{"app":"cart","team":"checkout"},"name":"cart-NUMBER","namespace":"shop"},"spec":{"replicas":2,"selector":{"matchLabels":{"app":"cart"}},"template":{"metadata":{"labels":{"app":"cart"}},"spec":{"containers":[{"env":[{"name":"LOG_LEVEL","value":"info"}],"image":"registry.example.com/cart:2.4.1","name":"cart","ports":[{"containerPort":8080,"name":"http"}],"readinessProbe":{"httpGet":{"path":"/ready","port":"http"}},"resources":{"limits":{"memory":"256Mi"},"requests":{"cpu":"100m","memory":"128Mi"}}}]}}}}
  creationTimestamp: "2025-03-04T09:12:40Z"
  generation: 7
  labels: {app: cart, team: checkout}
  name: cart-NUMBER
  namespace: shop
  resourceVersion: "48211907"
  uid: 5b1f0c52-7d0e-4c1b-9a35-0c6e1d7a2f41
spec:
  progressDeadlineSeconds: 600
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: cart}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      labels: {app: cart}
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
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 2
  conditions:
  - lastTransitionTime: "2025-03-04T09:13:02Z"
    lastUpdateTime: "2025-03-04T09:13:02Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2025-03-04T09:12:40Z"
    lastUpdateTime: "2025-06-11T14:02:19Z"
    message: ReplicaSet "cart-NUMBER-6d5c9b7f84" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 7
  readyReplicas: 2
  replicas: 2
  updatedReplicas: 2
