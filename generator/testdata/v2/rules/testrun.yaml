# Written from k6.io/v1alpha1, in k6 Operator 1.6.0.
group: k6.io
kind: TestRun

# spec.paused only makes the runners start together, so nothing here is Suspended.
rules:
  - when: status.stage == 'error'
    status: Degraded
    message: The test could not be run

  - description: An aborted test goes on to the stage "finished".
    when: conditions.CloudTestRunAborted.status == 'True'
    status: Degraded
    message: The test was aborted

  - description: The operator does not record whether the runners passed.
    when: status.stage == 'finished'
    status: Healthy
    message: Finished; a TestRun does not show whether the test passed

  - status: Progressing
    message: Waiting for the k6 operator
    messageExpression: "'Waiting for the k6 operator: ' + status.stage"
