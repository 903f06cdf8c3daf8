configs:
  cm:
    resource.customizations.health.batch_Job: |
      return {status = "Healthy", message = "mine"}
    resource.customizations.ignoreDifferences.batch_Job: |
      jsonPointers:
        - /spec/ttlSecondsAfterFinished
