# Written from kubeflow.org/v1, in Kubeflow's Training Operator 1.9.4.
# Kubeflow Trainer 2 has another kind, TrainJob, which this does not cover.
group: kubeflow.org
kind: PyTorchJob

variables:
  # The condition outlasts the field until the controller has resumed the job.
  - name: suspended
    expression: spec.runPolicy.suspend == true && conditions.Suspended.status == 'True'

rules:
  # An elastic job can be both Succeeded and Failed, so Failed comes first.
  - when: conditions.Failed.status == 'True'
    status: Degraded
    message: The PyTorchJob failed
    messageExpression: conditions.Failed.message

  # The operator sets this once the master has succeeded. Without a master it waits for
  # every worker, or for any one worker of an elastic job.
  - when: conditions.Succeeded.status == 'True'
    status: Healthy
    message: Succeeded

  - description: Argo CD takes a Suspended delete hook for done.
    when: >-
      variables.suspended &&
      (has(metadata.annotations.`argocd.argoproj.io/hook`) || has(metadata.annotations.`helm.sh/hook`))
    status: Progressing
    message: Suspended; Argo CD waits for this hook until it is resumed

  - when: variables.suspended
    status: Suspended
    message: Suspended

  - when: conditions.Restarting.status == 'True'
    status: Progressing
    message: Restarting after a failure

  - status: Progressing
    message: Waiting for its replicas to finish
