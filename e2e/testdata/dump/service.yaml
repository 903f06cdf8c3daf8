apiVersion: v1
kind: Service
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: shop:/Service:shop/cart-NUMBER
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","kind":"Service","metadata":{"labels":{"app":"cart"},"name":"cart-NUMBER","namespace":"shop"},"spec":{"ports":[{"name":"http","port":80,"targetPort":"http"}],"selector":{"app":"cart"}}}
  creationTimestamp: "2025-03-04T09:12:40Z"
  labels: {app: cart}
  name: cart-NUMBER
  namespace: shop
  resourceVersion: "1730442"
  uid: 92d7b4e0-6a15-4c83-bf29-3e8a0d5c7164
spec:
  clusterIP: 203.0.113.80
  clusterIPs: [203.0.113.80]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: http}]
  selector: {app: cart}
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
