tests:
  - inputPath: testdata/ready.yaml
    healthStatus:
      status: Healthy
      message: Serving
  - inputPath: testdata/starting.yaml
    healthStatus:
      status: Progressing
      message: Starting
