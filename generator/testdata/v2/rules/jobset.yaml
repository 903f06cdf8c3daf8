# Written from jobset.x-k8s.io/v1alpha2, in JobSet 0.12.0.
group: jobset.x-k8s.io
kind: JobSet

variables:
  # The condition outlasts spec.suspend until the controller has resumed the Jobs.
  - name: suspended
    expression: spec.suspend == true && conditions.Suspended.status == 'True'

rules:
  # A failed child Job decides nothing, since the failure policy may restart it.
  - when: conditions.Failed.status == 'True'
    status: Degraded
    message: The JobSet failed
    messageExpression: "conditions.Failed.reason + ': ' + conditions.Failed.message"

  - when: conditions.Completed.status == 'True'
    status: Healthy
    message: Completed

  - description: Argo CD takes a Suspended delete hook for done.
    when: >-
      variables.suspended &&
      (has(metadata.annotations.`argocd.argoproj.io/hook`) || has(metadata.annotations.`helm.sh/hook`))
    status: Progressing
    message: Suspended; Argo CD waits for this hook until it is resumed

  - when: variables.suspended
    status: Suspended
    message: Suspended

  - when: conditions.RestartingJobSet.status == 'True'
    status: Progressing
    message: Restarting after a failure

  - status: Progressing
    message: Waiting for its Jobs to finish
