# Written from ray.io/v1, in KubeRay 1.7.0.
group: ray.io
kind: RayJob

variables:
  # jobStatus is about one attempt, and is kept while a retry begins.
  # Only jobDeploymentStatus says that the RayJob has ended.
  - name: state
    expression: status.jobDeploymentStatus
  - name: suspended
    expression: spec.suspend == true && variables.state == 'Suspended'

rules:
  # With retries left, the controller writes Retrying and never Failed.
  - when: variables.state in ['Failed', 'ValidationFailed']
    status: Degraded
    message: The RayJob failed
    messageExpression: "status.reason + ': ' + status.message"

  - description: A job that was stopped is Complete too.
    when: variables.state == 'Complete' && status.jobStatus in ['STOPPED', 'FAILED']
    status: Degraded
    messageExpression: "'The Ray job ended as ' + status.jobStatus"

  - when: variables.state == 'Complete' && status.jobStatus == 'SUCCEEDED'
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

  - status: Progressing
    message: Waiting for KubeRay
    messageExpression: "'Waiting for KubeRay: ' + variables.state"
