- apiVersion: cert-manager.io/v1
  kind: Certificate
  inProgress: status.conditions.exists(e, e.type == 'Issuing' && e.status == 'True')
  failed: status.conditions.exists(e, e.type == 'Ready' && e.status == 'False')
  current: status.conditions.exists(e, e.type == 'Ready' && e.status == 'True')
