group: argoproj.io
kind: Application

variables:
  - name: managesItself
    expression: >-
      status.resources.exists(r, r.group == 'argoproj.io' && r.kind == 'Application'
      && r.name == string(metadata.name) && r.namespace == string(metadata.namespace))
  - name: state
    expression: status.health.status + ' and ' + status.sync.status
  - name: fault
    expression: conditions.?InvalidSpecError.or(conditions.?ComparisonError).or(conditions.?UnknownError).value()
  - name: lastSync
    expression: status.operationState.?syncResult.orValue({})
  - name: compared
    expression: status.sync.?comparedTo.orValue({})
  # With several sources, revisions and sources count, and source may hold anything.
  - name: movedOn
    expression: >-
      has(variables.lastSync.revision) && has(status.sync.revision) && variables.lastSync.revision != status.sync.revision
      || has(variables.lastSync.revisions) && has(status.sync.revisions) && variables.lastSync.revisions != status.sync.revisions
      || (has(variables.compared.sources)
      ? has(variables.lastSync.sources) && variables.lastSync.sources != variables.compared.sources
      : has(variables.lastSync.source) && has(variables.compared.source) && variables.lastSync.source != variables.compared.source)
  - name: hookFailedAfterApply
    expression: >-
      has(variables.lastSync.resources) && variables.lastSync.resources.exists(r,
      r.?hookType.orValue('') in ['Sync', 'PostSync'] && r.?hookPhase.orValue('') in ['Failed', 'Error'])
  # A revert leaves an Application Synced, so no sync comes to replace the failed one. But if a hook
  # failed on what was applied, that is still live, and in a shared repository any commit moves on.
  - name: reverted
    expression: status.sync.status == 'Synced' && variables.movedOn && !variables.hookFailedAfterApply

rules:
  - description: It would wait on itself forever.
    when: variables.managesItself
    status: Healthy
    message: Manages itself

  - description: A sync that waits to be retried is still Running.
    when: has(object.operation) || status.operationState.phase in ['Running', 'Terminating']
    status: Progressing
    message: Syncing

  - description: These can pass by themselves, as when a repository is back or a project is created.
    when: has(variables.fault.type) && status.?health.?status.orValue('') != 'Degraded'
    status: Progressing
    message: Argo CD cannot compare it
    messageExpression: "variables.fault.type + ': ' + variables.fault.message"

  # The status does not say which generation it is about, so no other change to the spec can be seen.
  - description: The rest of the status is about the revision that it had before.
    when: >-
      has(spec.source.targetRevision) && has(variables.compared.source.targetRevision)
      && spec.source.targetRevision != variables.compared.source.targetRevision
      || has(spec.sources) && has(variables.compared.sources)
      && spec.sources.exists(s, has(s.targetRevision) && !variables.compared.sources.exists(c,
      has(c.targetRevision) && c.targetRevision == s.targetRevision
      && has(c.repoURL) && has(s.repoURL) && c.repoURL == s.repoURL))
    status: Progressing
    message: Waiting for Argo CD to compare it

  - description: A failed hook can leave it Healthy and Synced.
    when: >-
      status.operationState.phase in ['Failed', 'Error'] && !variables.reverted
      && status.operationState.?operation.?sync.?dryRun.orValue(false) != true
    status: Degraded
    message: The last sync failed
    messageExpression: "'The last sync failed: ' + status.operationState.message"

  - when: status.health.status == 'Healthy' && status.sync.status == 'Synced'
    status: Healthy
    messageExpression: variables.state

  - when: status.health.status == 'Degraded'
    status: Degraded
    message: Degraded
    messageExpression: variables.state

  - when: has(conditions.SyncError)
    status: Progressing
    message: Argo CD does not sync it
    messageExpression: "'SyncError: ' + conditions.SyncError.message"

  - status: Progressing
    message: Waiting for Argo CD to compare it
    messageExpression: variables.state
