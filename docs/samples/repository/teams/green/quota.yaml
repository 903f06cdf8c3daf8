apiVersion: v1
kind: ResourceQuota
metadata: {name: green}
spec:
  hard: {pods: "20"}
