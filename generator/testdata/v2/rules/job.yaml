group: batch
kind: Job

# Admission parks the TTL at another value than the one in Git.
ignoreDifferences:
  jsonPointers:
    - /spec/ttlSecondsAfterFinished

variables:
  # A condition stays in the list as False, so its status matters.
  - name: complete
    expression: conditions.Complete.status == 'True'
  - name: succeeding
    expression: conditions.SuccessCriteriaMet.status == 'True'
  - name: suspended
    expression: conditions.Suspended.status == 'True'

  # FailureTarget comes first, and Failed repeats its reason and message.
  - name: failure
    expression: conditions.?FailureTarget.orValue(conditions.Failed)
  - name: cause
    expression: "variables.failure.reason + ': ' + variables.failure.message"

  - name: successes
    expression: "has(status.succeeded) ? string(status.succeeded) : '0'"
  - name: total
    expression: "has(spec.completions) ? '/' + string(spec.completions) : ''"
  - name: retries
    expression: "has(status.failed) ? ', ' + string(status.failed) + ' failed' : ''"
  - name: counts
    expression: variables.successes + variables.total + ' succeeded' + variables.retries

rules:
  - when: conditions.Failed.status == 'True'
    status: Degraded
    message: The Job failed
    messageExpression: variables.cause

  # A hook that an earlier sync has used must not pass this one.
  - when: variables.complete && metadata.annotations['hookhealth.io/spent'] == string(metadata.uid)
    status: Suspended
    message: Ran in an earlier sync; the next sync runs it again

  - when: variables.complete
    status: Healthy
    message: Completed
    messageExpression: variables.counts

  - when: >-
      has(metadata.deletionTimestamp) && (variables.succeeding
      || status.active != 0 || status.terminating != 0
      || has(status.uncountedTerminatedPods.succeeded) || has(status.uncountedTerminatedPods.failed))
    status: Progressing
    message: Being deleted; waiting for its Pods

  # A Job that is being deleted gets no new Pods, so it cannot finish.
  - when: has(metadata.deletionTimestamp) && (has(status.startTime) || variables.suspended)
    status: Degraded
    message: Deleted before it finished

  # Argo CD takes a Suspended delete hook for done.
  - when: >-
      variables.suspended &&
      (has(metadata.annotations.`argocd.argoproj.io/hook`) || has(metadata.annotations.`helm.sh/hook`))
    status: Progressing
    message: Suspended; Argo CD waits for this hook until it is resumed

  - when: variables.suspended
    status: Suspended
    message: Suspended
    messageExpression: "'Suspended: ' + variables.counts"

  - when: conditions.FailureTarget.status == 'True'
    status: Progressing
    message: Failing; waiting for its Pods to stop
    messageExpression: "'Failing; waiting for its Pods to stop: ' + variables.cause"

  - when: variables.succeeding
    status: Progressing
    message: Succeeded; waiting for its Pods to stop

  - status: Progressing
    message: Waiting to start
    messageExpression: variables.counts
