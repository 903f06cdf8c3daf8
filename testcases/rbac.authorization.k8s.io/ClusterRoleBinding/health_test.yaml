tests:
  - inputPath: testdata/post-delete-hook.yaml
    healthStatus:
      status: Healthy
