apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Values.uploads.name }}
  annotations:
    # A claim may stay Pending until a Pod mounts it, so it shares the Deployment's wave.
    argocd.argoproj.io/sync-wave: "2"
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: {{ .Values.uploads.size }}
