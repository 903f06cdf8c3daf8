configs:
  cm:
    resource.customizations.ignoreDifferences.batch_Job: |
      jsonPointers:
        - /spec/ttlSecondsAfterFinished
