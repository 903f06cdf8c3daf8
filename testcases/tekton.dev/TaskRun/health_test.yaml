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
      message: "TaskRunPending: not started"
  # A Pod that is pending does not suspend the run.
  - inputPath: testdata/pod-pending.yaml
    healthStatus:
      status: Progressing
      message: "Pending: its Pod has no node"
  - inputPath: testdata/running.yaml
    healthStatus:
      status: Progressing
      message: "Running: 1 of 2 steps done"
  - inputPath: testdata/retrying.yaml
    healthStatus:
      status: Progressing
      message: "ToBeRetried: a step exited with 1"
  - inputPath: testdata/succeeded.yaml
    healthStatus:
      status: Healthy
      message: "Succeeded: 2 steps done"
  - inputPath: testdata/succeeded-after-retry.yaml
    healthStatus:
      status: Healthy
      message: "Succeeded: 2 steps done"
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: "StepFailed: a step exited with 1"
  - inputPath: testdata/failure-ignored.yaml
    healthStatus:
      status: Degraded
      message: "FailureIgnored: a step exited with 1"
  - inputPath: testdata/cancelled.yaml
    healthStatus:
      status: Degraded
      message: "TaskRunCancelled: migrate was cancelled"
  - inputPath: testdata/timed-out.yaml
    healthStatus:
      status: Degraded
      message: "TaskRunTimeout: migrate ran for more than 1h"
  - inputPath: testdata/invalid.yaml
    healthStatus:
      status: Degraded
      message: "TaskRunValidationFailed: a parameter is missing"
