# These fixtures are written by hand, not captured, and hold only part of a spec.
tests:
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its Jobs to finish
  - inputPath: testdata/running.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its Jobs to finish
  # Only the startup has completed.
  - inputPath: testdata/started-in-order.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its Jobs to finish
  - inputPath: testdata/child-failed.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its Jobs to finish
  - inputPath: testdata/restarting.yaml
    healthStatus:
      status: Progressing
      message: Restarting after a failure
  - inputPath: testdata/completed.yaml
    healthStatus:
      status: Healthy
      message: Completed
  - inputPath: testdata/completed-after-restart.yaml
    healthStatus:
      status: Healthy
      message: Completed
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: "FailedJobs: reindex-workers-0 failed"
  - inputPath: testdata/out-of-restarts.yaml
    healthStatus:
      status: Degraded
      message: "ReachedMaxRestarts: no restart is left"
  - inputPath: testdata/suspended.yaml
    healthStatus:
      status: Suspended
      message: Suspended
  - inputPath: testdata/suspended-hook.yaml
    healthStatus:
      status: Progressing
      message: Suspended; Argo CD waits for this hook until it is resumed
  - inputPath: testdata/suspended-helm-hook.yaml
    healthStatus:
      status: Progressing
      message: Suspended; Argo CD waits for this hook until it is resumed
  # The spec no longer suspends it, and the status has not caught up.
  - inputPath: testdata/resuming.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its Jobs to finish
  - inputPath: testdata/resumed.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its Jobs to finish
