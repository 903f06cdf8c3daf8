# These fixtures are written by hand, not captured, and hold only part of a spec.
tests:
  - inputPath: testdata/new.yaml
    healthStatus:
      status: Progressing
      message: Waiting for the k6 operator
  - inputPath: testdata/initialization.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for the k6 operator: initialization"
  - inputPath: testdata/initialized.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for the k6 operator: initialized"
  - inputPath: testdata/created.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for the k6 operator: created"
  - inputPath: testdata/started.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for the k6 operator: started"
  - inputPath: testdata/stopped.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for the k6 operator: stopped"
  # The operator starts paused runners by itself.
  - inputPath: testdata/paused.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for the k6 operator: created"
  - inputPath: testdata/unknown-state.yaml
    healthStatus:
      status: Progressing
      message: "Waiting for the k6 operator: draining"
  # A test that missed its thresholds looks the same.
  - inputPath: testdata/finished.yaml
    healthStatus:
      status: Healthy
      message: Finished; a TestRun does not show whether the test passed
  - inputPath: testdata/invalid.yaml
    healthStatus:
      status: Degraded
      message: The test could not be run
  - inputPath: testdata/no-runners.yaml
    healthStatus:
      status: Degraded
      message: The test cannot run; set spec.parallelism to 1 or more
  - inputPath: testdata/error.yaml
    healthStatus:
      status: Degraded
      message: The test could not be run
  - inputPath: testdata/aborted.yaml
    healthStatus:
      status: Degraded
      message: The test was aborted
  - inputPath: testdata/aborted-and-finished.yaml
    healthStatus:
      status: Degraded
      message: The test was aborted
