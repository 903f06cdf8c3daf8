# Written from the types of Argo CD's API.
tests:
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: Waiting for Argo CD to compare it
  - inputPath: testdata/manages-itself.yaml
    healthStatus:
      status: Healthy
      message: Manages itself
  - inputPath: testdata/sync-requested.yaml
    healthStatus:
      status: Progressing
      message: Syncing
  - inputPath: testdata/terminating-sync.yaml
    healthStatus:
      status: Progressing
      message: Syncing
  - inputPath: testdata/healthy.yaml
    healthStatus:
      status: Healthy
      message: Healthy and Synced
  - inputPath: testdata/failed-sync.yaml
    healthStatus:
      status: Degraded
      message: "The last sync failed: one or more synchronization tasks completed unsuccessfully"
  - inputPath: testdata/degraded.yaml
    healthStatus:
      status: Degraded
      message: Degraded and Synced
  - inputPath: testdata/out-of-sync.yaml
    healthStatus:
      status: Progressing
      message: Healthy and OutOfSync
