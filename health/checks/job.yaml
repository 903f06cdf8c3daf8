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

  - name: hook
    expression: has(metadata.annotations.`argocd.argoproj.io/hook`) || has(metadata.annotations.`helm.sh/hook`)

  # A sync that changes the delete policy, or makes the hook ordinary, updates it in place and
  # would wait forever, so the mark then lapses. An earlier release's mark has no spent-policy.
  - name: policy
    expression: string(metadata.annotations[?'argocd.argoproj.io/hook-delete-policy'].orValue(''))
  - name: helmPolicy
    expression: string(metadata.annotations[?'helm.sh/hook-delete-policy'].orValue(''))
  - name: spent
    expression: >-
      variables.hook && has(metadata.annotations.`hookhealth.io/spent`)
      && metadata.annotations['hookhealth.io/spent'] == string(metadata.uid)
      && (!has(metadata.annotations.`hookhealth.io/spent-policy`)
      || metadata.annotations['hookhealth.io/spent-policy'] == variables.policy + variables.helmPolicy)

rules:
  - when: conditions.Failed.status == 'True'
    status: Degraded
    message: The Job failed
    messageExpression: variables.cause

  # A hook that an earlier sync has used must not pass this one.
  - when: variables.complete && variables.spent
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

  # A Job that is being deleted gets no new Pods, so it cannot finish, and Argo CD's own check
  # would wait forever. A lagging Job controller can, rarely, make a Job look so which then completes.
  # This rule and the one before count only under the hook finalizer: Argo CD calls any
  # other terminating object Progressing, as rules set no deletionMessage.
  - when: has(metadata.deletionTimestamp) && (has(status.startTime) || variables.suspended)
    status: Degraded
    message: Deleted before it finished

  # Argo CD takes a Suspended delete hook for done.
  - when: variables.suspended && variables.hook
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

  # A Job that is retrying or was resumed ends up here. Through 3.5, Argo CD calls the latter Healthy.
  - status: Progressing
    message: Waiting to start
    messageExpression: variables.counts
