# Written from velero.io/v1, in Velero 1.18.1.
group: velero.io
kind: Backup

rules:
  # Warnings do not count. A Backup has no status subresource, so a Completed in its manifest passes too.
  - when: status.phase == 'Completed'
    status: Healthy
    message: Completed

  - when: status.phase == 'FailedValidation'
    status: Degraded
    message: The Backup is not valid
    messageExpression: "'The Backup is not valid: ' + status.validationErrors[0]"

  - when: status.phase == 'Failed'
    status: Degraded
    message: The Backup failed
    messageExpression: "'The Backup failed: ' + status.failureReason"

  - when: status.phase == 'PartiallyFailed'
    status: Degraded
    message: The Backup partly failed; see velero backup logs

  # A Backup that has expired is Deleting too.
  - description: Its data is being removed, so it will never be Completed.
    when: status.phase == 'Deleting'
    status: Degraded
    message: Velero is deleting the Backup

  # The two longer phases that end in PartiallyFailed are still at work.
  - status: Progressing
    message: Waiting for Velero
    messageExpression: "'Waiting for Velero: ' + status.phase"
