# The first rule whose "when" is true wins. A missing field never makes an object Healthy.
group: "example.com"
kind: Database

variables:
  - name: ready
    expression: status.conditions.filter(c, has(c.type) && c.type == 'Ready')
  - name: failed
    expression: >-
      status.conditions.filter(c, has(c.type) && c.type in ['Stalled', 'Failed', 'Degraded'] && c.status == 'True')

rules:
  - description: The status may be about an older spec.
    when: has(status.observedGeneration) && status.observedGeneration != metadata.generation
    status: Progressing
    message: Waiting for the controller to see this change

  - when: size(variables.failed) > 0
    status: Degraded
    message: Failed
    messageExpression: variables.failed[0].message

  - when: variables.ready[0].status == 'True'
    status: Healthy
    messageExpression: variables.ready[0].message

  - status: Progressing
    message: Waiting to be Ready
    messageExpression: variables.ready[0].message
