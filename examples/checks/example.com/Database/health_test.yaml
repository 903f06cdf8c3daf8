tests:
  - inputPath: testdata/changed.yaml
    healthStatus:
      status: Progressing
      message: Waiting for the controller to see this change
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: Out of quota
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: Waiting to be Ready
  - inputPath: testdata/ready.yaml
    healthStatus:
      status: Healthy
      message: Up to date
