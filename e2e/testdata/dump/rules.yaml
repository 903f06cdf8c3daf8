group: example.com
kind: Database
rules:
  - when: conditions.Ready.status == 'True'
    status: Healthy
  - status: Progressing
    messageExpression: conditions.Ready.message
