# These fixtures are written by hand, not captured, and hold only part of a spec.
tests:
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its replicas to finish
  - inputPath: testdata/created.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its replicas to finish
  - inputPath: testdata/running.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its replicas to finish
  - inputPath: testdata/restarting.yaml
    healthStatus:
      status: Progressing
      message: Restarting after a failure
  - inputPath: testdata/succeeded.yaml
    healthStatus:
      status: Healthy
      message: Succeeded
  # Restarting is left True when the job ends.
  - inputPath: testdata/succeeded-after-restart.yaml
    healthStatus:
      status: Healthy
      message: Succeeded
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: a worker failed
  - inputPath: testdata/out-of-restarts.yaml
    healthStatus:
      status: Degraded
      message: no restart is left
  - inputPath: testdata/deadline.yaml
    healthStatus:
      status: Degraded
      message: it ran past its deadline
  # One worker of an elastic job succeeded as another failed.
  - inputPath: testdata/succeeded-and-failed.yaml
    healthStatus:
      status: Degraded
      message: a worker failed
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
      message: Waiting for its replicas to finish
  - inputPath: testdata/resumed.yaml
    healthStatus:
      status: Progressing
      message: Waiting for its replicas to finish
