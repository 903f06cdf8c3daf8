group: argoproj.io
kind: Application

variables:
  - name: managesItself
    expression: >-
      status.resources.exists(r, r.group == 'argoproj.io' && r.kind == 'Application'
      && r.name == string(metadata.name) && r.namespace == string(metadata.namespace))
  - name: state
    expression: status.health.status + ' and ' + status.sync.status

rules:
  - description: It would wait on itself forever.
    when: variables.managesItself
    status: Healthy
    message: Manages itself

  - when: has(object.operation) || status.operationState.phase in ['Running', 'Terminating']
    status: Progressing
    message: Syncing

  - when: status.health.status == 'Healthy' && status.sync.status == 'Synced'
    status: Healthy
    messageExpression: variables.state

  - when: status.sync.status == 'OutOfSync' && status.operationState.phase in ['Failed', 'Error']
    status: Degraded
    message: The last sync failed
    messageExpression: "'The last sync failed: ' + status.operationState.message"

  - when: status.health.status == 'Degraded'
    status: Degraded
    message: Degraded
    messageExpression: variables.state

  - status: Progressing
    message: Waiting for Argo CD to compare it
    messageExpression: variables.state
