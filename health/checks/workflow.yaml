group: argoproj.io
kind: Workflow

variables:
  # Past 1 MiB the nodes are compressed or offloaded, and only spec.suspend shows.
  - name: atSuspendNode
    expression: >-
      status.nodes.exists(id, status.nodes[id].type == 'Suspend' && status.nodes[id].phase == 'Running')
  - name: suspended
    expression: spec.suspend == true || variables.atSuspendNode
  - name: progress
    expression: status.progress + ' done'
  - name: news
    expression: "has(status.message) ? status.message : variables.progress"
  - name: detail
    expression: "status.phase + ': ' + variables.news"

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
  - when: status.phase in ['Failed', 'Error']
    status: Degraded
    message: The Workflow failed
    messageExpression: variables.detail

  - description: A hook that an earlier sync has used must not pass this one.
    when: status.phase == 'Succeeded' && variables.spent
    status: Suspended
    message: Ran in an earlier sync; the next sync runs it again

  - when: status.phase == 'Succeeded'
    status: Healthy
    message: Succeeded
    messageExpression: variables.detail

  - description: Argo CD takes a Suspended delete hook for done.
    when: variables.suspended && variables.hook
    status: Progressing
    message: Suspended; Argo CD waits for this hook until it is resumed

  - when: variables.suspended
    status: Suspended
    message: Suspended
    messageExpression: "'Suspended: ' + variables.progress"

  - status: Progressing
    message: Waiting for the Workflow controller
    messageExpression: variables.detail
