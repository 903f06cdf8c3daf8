# Written from tekton.dev/v1, in Tekton Pipelines 1.15.0.
group: tekton.dev
kind: PipelineRun

variables:
  - name: outcome
    expression: conditions.Succeeded
  - name: detail
    expression: "variables.outcome.reason + ': ' + variables.outcome.message"
  # The reason outlasts spec.status until the controller has started the run.
  - name: suspended
    expression: spec.status == 'PipelineRunPending' && variables.outcome.reason == 'PipelineRunPending'

rules:
  # The status stays Unknown while tasks are retried, and while finally tasks run.
  # It is False for a run that failed, was cancelled, timed out or was not valid.
  - when: variables.outcome.status == 'False'
    status: Degraded
    message: The PipelineRun failed
    messageExpression: variables.detail

  # A run succeeds although when expressions skipped tasks, or a task with onError: continue failed.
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
