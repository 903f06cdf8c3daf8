group: batch
kind: Job
rules:
  - {when: status.succeeded > 0, status: Healthy}
  - status: Progressing
