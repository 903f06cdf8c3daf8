group: example.com
kind: Database
rules:
  - when: status.observedGeneration != metadata.generation
    status: Progressing
    message: Waiting for the operator to see this change
  - when: conditions.Failed.status == 'True'
    status: Degraded
    message: Provisioning failed
    messageExpression: conditions.Failed.message
  - when: status.phase == 'Ready'
    status: Healthy
  - status: Progressing
    message: Waiting for the operator
