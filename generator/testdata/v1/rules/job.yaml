group: batch
kind: Job

# Admission parks the TTL at another value than the one in Git.
ignoreDifferences:
  jsonPointers:
    - /spec/ttlSecondsAfterFinished

variables:
  # A condition stays in the list as False, so its status matters.
  - name: failed
    expression: status.conditions.exists(c, c.type == 'Failed' && c.status == 'True')
  - name: complete
    expression: status.conditions.exists(c, c.type == 'Complete' && c.status == 'True')
  - name: succeeding
    expression: status.conditions.exists(c, c.type == 'SuccessCriteriaMet' && c.status == 'True')
  - name: suspended
    expression: status.conditions.exists(c, c.type == 'Suspended' && c.status == 'True')

  # FailureTarget comes first, and Failed repeats its reason and message.
  - name: failures
    expression: status.conditions.filter(c, c.type in ['Failed', 'FailureTarget'] && c.status == 'True')
  - name: cause
    expression: "variables.failures[0].reason + ': ' + variables.failures[0].message"

  - name: successes
    expression: "has(status.succeeded) ? string(status.succeeded) : '0'"
  - name: total
    expression: "has(spec.completions) ? '/' + string(spec.completions) : ''"
  - name: retries
    expression: "has(status.failed) ? ', ' + string(status.failed) + ' failed' : ''"
  - name: counts
    expression: variables.successes + variables.total + ' succeeded' + variables.retries

rules:
  - when: variables.failed
    status: Degraded
    message: The Job failed
    messageExpression: variables.cause

  - description: A hook that an earlier sync has used must not pass this one.
    when: variables.complete && metadata.annotations['hookhealth.io/spent'] == string(metadata.uid)
    status: Suspended
    message: Ran in an earlier sync; the next sync runs it again

  - when: variables.complete
    status: Healthy
    message: Completed
    messageExpression: variables.counts

  - when: >-
      has(metadata.deletionTimestamp) && (variables.succeeding
      || status.active > 0 || status.terminating > 0
      || has(status.uncountedTerminatedPods.succeeded) || has(status.uncountedTerminatedPods.failed))
    status: Progressing
    message: Being deleted; waiting for its Pods

  - description: A Job that is being deleted gets no new Pods, so it cannot finish.
    when: has(metadata.deletionTimestamp) && (has(status.startTime) || variables.suspended)
    status: Degraded
    message: Deleted before it finished

  - description: Argo CD takes a Suspended delete hook for done.
    when: >-
      variables.suspended &&
      (has(metadata.annotations.`argocd.argoproj.io/hook`) || has(metadata.annotations.`helm.sh/hook`))
    status: Progressing
    message: Suspended; Argo CD waits for this hook until it is resumed

  - when: variables.suspended
    status: Suspended
    message: Suspended
    messageExpression: "'Suspended: ' + variables.counts"

  - when: size(variables.failures) > 0
    status: Progressing
    message: Failing; waiting for its Pods to stop
    messageExpression: "'Failing; waiting for its Pods to stop: ' + variables.cause"

  - when: variables.succeeding
    status: Progressing
    message: Succeeded; waiting for its Pods to stop

  - status: Progressing
    message: Waiting to start
    messageExpression: variables.counts
