apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm}
data:
  resource.customizations.health.example.com_Database: |
    if obj.status and obj.status.phase == "Ready" then
      return {status = "Healthy"}
    end
    return {status = "Progressing", message = "Waiting for the operator"}
