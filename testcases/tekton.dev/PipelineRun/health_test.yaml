# These fixtures are written by hand, not captured, and hold only part of a spec.
tests:
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: Waiting for Tekton
  - inputPath: testdata/started.yaml
    healthStatus:
      status: Progressing
      message: Waiting for Tekton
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
      message: "PipelineRunPending: not started"
  - inputPath: testdata/resolving.yaml
    healthStatus:
      status: Progressing
      message: "ResolvingPipelineRef: fetching the Pipeline"
  - inputPath: testdata/running.yaml
    healthStatus:
      status: Progressing
      message: "Running: 1 of 3 tasks done"
  - inputPath: testdata/stopping.yaml
    healthStatus:
      status: Progressing
      message: "PipelineRunStopping: 1 task failed, 1 still runs"
  - inputPath: testdata/cancelled-running-finally.yaml
    healthStatus:
      status: Progressing
      message: "CancelledRunningFinally: 1 finally task still runs"
  - inputPath: testdata/succeeded.yaml
    healthStatus:
      status: Healthy
      message: "Succeeded: 3 tasks done"
  - inputPath: testdata/tasks-skipped.yaml
    healthStatus:
      status: Healthy
      message: "Completed: 2 tasks done, 1 skipped"
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: "Failed: 1 task failed"
  - inputPath: testdata/cancelled.yaml
    healthStatus:
      status: Degraded
      message: "Cancelled: release was cancelled"
  - inputPath: testdata/timed-out.yaml
    healthStatus:
      status: Degraded
      message: "PipelineRunTimeout: release ran for more than 1h"
  - inputPath: testdata/invalid.yaml
    healthStatus:
      status: Degraded
      message: "PipelineValidationFailed: a task has no name"
