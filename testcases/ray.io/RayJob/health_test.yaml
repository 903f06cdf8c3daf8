# These fixtures are written by hand, not captured, and hold only part of a spec.
tests:
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: Waiting for KubeRay
  - inputPath: testdata/initializing.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for KubeRay: Initializing"
  - inputPath: testdata/waiting.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for KubeRay: Waiting"
  - inputPath: testdata/running.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for KubeRay: Running"
  # The submitter can still fail the RayJob.
  - inputPath: testdata/submitter-still-running.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for KubeRay: Running"
  - inputPath: testdata/attempt-failed.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for KubeRay: Running"
  - inputPath: testdata/retrying.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for KubeRay: Retrying"
  - inputPath: testdata/between-attempts.yaml
    healthStatus:
      status: Progressing
      message: Waiting for KubeRay
  - inputPath: testdata/unknown-state.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for KubeRay: Migrating"
  - inputPath: testdata/complete-without-result.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for KubeRay: Complete"
  - inputPath: testdata/succeeded.yaml
    healthStatus:
      status: Healthy
      message: Succeeded
  - inputPath: testdata/succeeded-after-retry.yaml
    healthStatus:
      status: Healthy
      message: Succeeded
  - inputPath: testdata/stopped.yaml
    healthStatus:
      status: Degraded
      message: The Ray job ended as STOPPED
  - inputPath: testdata/complete-but-failed.yaml
    healthStatus:
      status: Degraded
      message: The Ray job ended as FAILED
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: "AppFailed: embed.py exited with 1"
  # The last jobStatus stays behind.
  - inputPath: testdata/deadline.yaml
    healthStatus:
      status: Degraded
      message: "DeadlineExceeded: it ran for more than 600 seconds"
  - inputPath: testdata/submission-failed.yaml
    healthStatus:
      status: Degraded
      message: "SubmissionFailed: the submitter gave up"
  - inputPath: testdata/invalid.yaml
    healthStatus:
      status: Degraded
      message: "ValidationFailed: no cluster is named"
  - inputPath: testdata/suspending.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for KubeRay: Suspending"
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
      message: "Waiting for KubeRay: Suspended"
