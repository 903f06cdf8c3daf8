apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  labels: {app.kubernetes.io/part-of: argocd}
data:
  resource.customizations.health.example.com_Queue: |
    if obj.status ~= nil and obj.status.ready == true then
      return {status = "Healthy"}
    end
    return {status = "Progressing"}
