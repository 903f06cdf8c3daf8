# The first rule whose "when" is true wins. A missing field is no match.
# "conditions" holds status.conditions by their type.
group: example.com
kind: Queue

rules:
  - description: The status may be about an older spec.
    when: >-
      string(status.observedGeneration) != string(metadata.generation) ||
      conditions.Ready.observedGeneration < metadata.generation
    status: Progressing
    message: Waiting for the controller to see this change

  - when: conditions.Stalled.status == 'True'
    status: Degraded
    message: Failed
    messageExpression: conditions.Stalled.message

  - when: conditions.Failed.status == 'True'
    status: Degraded
    message: Failed
    messageExpression: conditions.Failed.message

  - when: conditions.Degraded.status == 'True'
    status: Degraded
    message: Failed
    messageExpression: conditions.Degraded.message

  - when: conditions.Ready.status == 'True'
    status: Healthy
    messageExpression: conditions.Ready.message

  - status: Progressing
    message: Waiting to be Ready
    messageExpression: conditions.Ready.message
