# Written from the types of Argo Workflows' API.
tests:
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: Waiting for the Workflow controller
  - inputPath: testdata/pending.yaml
    healthStatus:
      status: Progressing
      message: "Pending: Workflow processing has been postponed because too many workflows are already running"
  - inputPath: testdata/running.yaml
    healthStatus:
      status: Progressing
      message: "Running: 0/1 done"
  # A failed node is not a failed Workflow.
  - inputPath: testdata/retrying.yaml
    healthStatus:
      status: Progressing
      message: "Running: 0/2 done"
  - inputPath: testdata/offloaded.yaml
    healthStatus:
      status: Progressing
      message: "Running: 840/2000 done"
  - inputPath: testdata/suspended.yaml
    healthStatus:
      status: Suspended
      message: "Suspended: 1/1 done"
  - inputPath: testdata/at-suspend-node.yaml
    healthStatus:
      status: Suspended
      message: "Suspended: 1/2 done"
  - inputPath: testdata/resumed.yaml
    healthStatus:
      status: Progressing
      message: "Running: 2/3 done"
  - inputPath: testdata/suspended-hook.yaml
    healthStatus:
      status: Progressing
      message: Suspended; Argo CD waits for this hook until it is resumed
  - inputPath: testdata/suspended-helm-hook.yaml
    healthStatus:
      status: Progressing
      message: Suspended; Argo CD waits for this hook until it is resumed
  - inputPath: testdata/succeeded.yaml
    healthStatus:
      status: Healthy
      message: "Succeeded: 3/3 done"
  - inputPath: testdata/spent-policy-changed.yaml
    healthStatus:
      status: Healthy
      message: "Succeeded: 3/3 done"
  - inputPath: testdata/spent-by-earlier-release.yaml
    healthStatus:
      status: Suspended
      message: Ran in an earlier sync; the next sync runs it again
  - inputPath: testdata/spent.yaml
    healthStatus:
      status: Suspended
      message: Ran in an earlier sync; the next sync runs it again
  # A resubmitted copy keeps the annotation, and has a new UID.
  - inputPath: testdata/spent-mark-of-another.yaml
    healthStatus:
      status: Healthy
      message: "Succeeded: 3/3 done"
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: "Failed: child 'release-1001' failed"
  - inputPath: testdata/error.yaml
    healthStatus:
      status: Degraded
      message: "Error: workflowtemplates.argoproj.io \"release\" not found"
  - inputPath: testdata/terminated-while-suspended.yaml
    healthStatus:
      status: Degraded
      message: "Failed: Stopped with strategy 'Terminate'"
