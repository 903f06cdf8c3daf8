configs:
  cm:
    resource.customizations: |
      batch/Job:
        ignoreDifferences: |
          jqPathExpressions: [.spec.a]
