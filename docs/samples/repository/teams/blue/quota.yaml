apiVersion: v1
kind: ResourceQuota
metadata: {name: blue}
spec:
  hard: {pods: "20"}
