# These fixtures are written by hand, not captured, and hold only part of a spec.
tests:
  - inputPath: testdata/no-status.yaml
    healthStatus:
      status: Progressing
      message: Waiting for Velero
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for Velero: New"
  - inputPath: testdata/queued.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for Velero: Queued"
  - inputPath: testdata/ready-to-start.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for Velero: ReadyToStart"
  - inputPath: testdata/in-progress.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for Velero: InProgress"
  - inputPath: testdata/waiting-for-plugin-operations.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for Velero: WaitingForPluginOperations"
  - inputPath: testdata/waiting-for-plugin-operations-partially-failed.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for Velero: WaitingForPluginOperationsPartiallyFailed"
  - inputPath: testdata/finalizing.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for Velero: Finalizing"
  - inputPath: testdata/finalizing-partially-failed.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for Velero: FinalizingPartiallyFailed"
  - inputPath: testdata/unknown-state.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for Velero: Verifying"
  - inputPath: testdata/completed.yaml
    healthStatus:
      status: Healthy
      message: Completed
  - inputPath: testdata/completed-with-warnings.yaml
    healthStatus:
      status: Healthy
      message: Completed
  - inputPath: testdata/invalid.yaml
    healthStatus:
      status: Degraded
      message: "The Backup is not valid: no such storage location"
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: "The Backup failed: the bucket cannot be written"
  - inputPath: testdata/partially-failed.yaml
    healthStatus:
      status: Degraded
      message: The Backup partly failed; see velero backup logs
  - inputPath: testdata/deleting.yaml
    healthStatus:
      status: Degraded
      message: Velero is deleting the Backup
