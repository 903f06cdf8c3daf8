# Written from tekton.dev/v1, in Tekton Pipelines 1.15.0.
group: tekton.dev
kind: TaskRun

variables:
  - name: outcome
    expression: conditions.Succeeded
  - name: detail
    expression: "variables.outcome.reason + ': ' + variables.outcome.message"
  # The reason outlasts spec.status until the controller has started the run.
  - name: suspended
    expression: spec.status == 'TaskRunPending' && variables.outcome.reason == 'TaskRunPending'

rules:
  # With retries left, the controller writes Unknown and never False.
  - when: variables.outcome.status == 'False'
    status: Degraded
    message: The TaskRun failed
    messageExpression: variables.detail

  - when: variables.outcome.status == 'True'
    status: Healthy
    message: Succeeded
    messageExpression: variables.detail

  - description: Argo CD takes a Suspended delete hook for done.
    when: >-
      variables.suspended &&
      (has(metadata.annotations.`argocd.argoproj.io/hook`) || has(metadata.annotations.`helm.sh/hook`))
    status: Progressing
    message: Suspended; Argo CD waits for this hook until it is resumed

  - when: variables.suspended
    status: Suspended
    message: Suspended

  - status: Progressing
    message: Waiting for Tekton
    messageExpression: variables.detail
