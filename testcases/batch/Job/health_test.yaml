# "make fixtures" captures testdata from a real Job controller.
tests:
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: 0/1 succeeded
  - inputPath: testdata/managed-elsewhere.yaml
    healthStatus:
      status: Progressing
      message: 0/1 succeeded
  - inputPath: testdata/running.yaml
    healthStatus:
      status: Progressing
      message: 0/1 succeeded
  # A failed Pod is not a failed Job.
  - inputPath: testdata/retrying.yaml
    healthStatus:
      status: Progressing
      message: 2/5 succeeded, 1 failed
  - inputPath: testdata/complete-after-retry.yaml
    healthStatus:
      status: Healthy
      message: 5/5 succeeded, 1 failed
  - inputPath: testdata/complete.yaml
    healthStatus:
      status: Healthy
      message: 1/1 succeeded
  - inputPath: testdata/work-queue.yaml
    healthStatus:
      status: Progressing
      message: 1 succeeded
  - inputPath: testdata/backoff-limit.yaml
    healthStatus:
      status: Degraded
      message: "BackoffLimitExceeded: Job has reached the specified backoff limit"
  - inputPath: testdata/deadline-interim.yaml
    healthStatus:
      status: Progressing
      message: "Failing; waiting for its Pods to stop: DeadlineExceeded: Job was active longer than specified deadline"
  - inputPath: testdata/deadline.yaml
    healthStatus:
      status: Degraded
      message: "DeadlineExceeded: Job was active longer than specified deadline"
  - inputPath: testdata/pod-failure-policy.yaml
    healthStatus:
      status: Degraded
      message: "PodFailurePolicy: Container main for pod shop/pod-failure-policy-xxxxx failed with exit code 42 matching FailJob rule at index 0"
  - inputPath: testdata/indexed-running.yaml
    healthStatus:
      status: Progressing
      message: 1/3 succeeded, 1 failed
  - inputPath: testdata/indexed-failed.yaml
    healthStatus:
      status: Degraded
      message: "FailedIndexes: Job has failed indexes"
  - inputPath: testdata/success-policy-interim.yaml
    healthStatus:
      status: Progressing
      message: Succeeded; waiting for its Pods to stop
  - inputPath: testdata/success-policy.yaml
    healthStatus:
      status: Healthy
      message: 1/3 succeeded
  - inputPath: testdata/suspended.yaml
    healthStatus:
      status: Suspended
      message: "Suspended: 0/1 succeeded"
  # Argo CD's own check calls this one Healthy.
  - inputPath: testdata/resumed.yaml
    healthStatus:
      status: Progressing
      message: 0/1 succeeded
  - inputPath: testdata/suspended-hook.yaml
    healthStatus:
      status: Progressing
      message: Suspended; Argo CD waits for this hook until it is resumed
  - inputPath: testdata/suspended-helm-hook.yaml
    healthStatus:
      status: Progressing
      message: Suspended; Argo CD waits for this hook until it is resumed
  - inputPath: testdata/spent-policy-changed.yaml
    healthStatus:
      status: Healthy
      message: 1/1 succeeded
  - inputPath: testdata/spent-by-earlier-release.yaml
    healthStatus:
      status: Suspended
      message: Ran in an earlier sync; the next sync runs it again
  - inputPath: testdata/spent.yaml
    healthStatus:
      status: Suspended
      message: Ran in an earlier sync; the next sync runs it again
  - inputPath: testdata/spent-mark-of-another.yaml
    healthStatus:
      status: Healthy
      message: 1/1 succeeded
  - inputPath: testdata/deleted-with-pods.yaml
    healthStatus:
      status: Progressing
      message: Being deleted; waiting for its Pods
  - inputPath: testdata/deleted-unfinished.yaml
    healthStatus:
      status: Degraded
      message: Deleted before it finished
  - inputPath: testdata/deleted-suspended.yaml
    healthStatus:
      status: Degraded
      message: Deleted before it finished
  - inputPath: testdata/deleted-complete.yaml
    healthStatus:
      status: Healthy
      message: 1/1 succeeded
  - inputPath: testdata/malformed-condition.yaml
    healthStatus:
      status: Degraded
      message: The Job failed
