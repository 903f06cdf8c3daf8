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
  - inputPath: testdata/failed-post-sync-hook.yaml
    healthStatus:
      status: Degraded
      message: "The last sync failed: one or more synchronization tasks completed unsuccessfully"
  # The commit changed nothing that is live, so the hook has still not passed on it.
  - inputPath: testdata/failed-post-sync-hook-then-commit.yaml
    healthStatus:
      status: Degraded
      message: "The last sync failed: one or more synchronization tasks completed unsuccessfully"
  - inputPath: testdata/failed-pre-sync-hook.yaml
    healthStatus:
      status: Degraded
      message: "The last sync failed: one or more synchronization tasks completed unsuccessfully"
  - inputPath: testdata/failed-with-several-sources.yaml
    healthStatus:
      status: Degraded
      message: "The last sync failed: one or more synchronization tasks completed unsuccessfully"
  - inputPath: testdata/sync-error.yaml
    healthStatus:
      status: Degraded
      message: "The last sync failed: Failed to load application project"
  - inputPath: testdata/reverted-commit.yaml
    healthStatus:
      status: Healthy
      message: Healthy and Synced
  - inputPath: testdata/reverted-values.yaml
    healthStatus:
      status: Healthy
      message: Healthy and Synced
  - inputPath: testdata/reverted-commit-of-several-sources.yaml
    healthStatus:
      status: Healthy
      message: Healthy and Synced
  - inputPath: testdata/reverted-values-of-several-sources.yaml
    healthStatus:
      status: Healthy
      message: Healthy and Synced
  - inputPath: testdata/reverted-and-progressing.yaml
    healthStatus:
      status: Progressing
      message: Progressing and Synced
  - inputPath: testdata/failed-dry-run.yaml
    healthStatus:
      status: Healthy
      message: Healthy and Synced
  - inputPath: testdata/retrying.yaml
    healthStatus:
      status: Progressing
      message: Syncing
  - inputPath: testdata/new-target-revision.yaml
    healthStatus:
      status: Progressing
      message: Waiting for Argo CD to compare it
  - inputPath: testdata/new-target-revision-of-several-sources.yaml
    healthStatus:
      status: Progressing
      message: Waiting for Argo CD to compare it
  - inputPath: testdata/comparison-error.yaml
    healthStatus:
      status: Progressing
      message: "ComparisonError: Failed to load target state: shop: app path does not exist"
  - inputPath: testdata/invalid-spec.yaml
    healthStatus:
      status: Progressing
      message: "InvalidSpecError: Application referencing project shop which does not exist"
  - inputPath: testdata/degraded-with-comparison-error.yaml
    healthStatus:
      status: Degraded
      message: Degraded and Unknown
  - inputPath: testdata/auto-sync-refused.yaml
    healthStatus:
      status: Progressing
      message: "SyncError: Skipping sync attempt to [a1f4c07]: auto-sync will wipe out all resources"
  - inputPath: testdata/warning.yaml
    healthStatus:
      status: Healthy
      message: Healthy and Synced
