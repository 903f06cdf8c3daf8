group: example.com
kind: Database
rules:
  - when: status.phase == 'Failed'
    status: Degraded
    message: Provisioning failed
    messageExpression: status.reason
  - when: status.phase == 'Ready'
    status: Healthy
  - status: Progressing
    message: Waiting for the operator
