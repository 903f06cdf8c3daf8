tests:
  - inputPath: testdata/ready.yaml
    healthStatus:
      status: Healthy
