# Example Prometheus rules for the controller.
groups:
  - name: hookhealth
    rules:
      - alert: HookhealthHasNoLeader
        expr: absent(hookhealth_argocd_found)
        for: 5m
        annotations:
          summary: Parked objects stay, and held hooks block their Application's deletion.
      - alert: HookhealthCannotFindArgoCD
        expr: hookhealth_argocd_found == 0
        for: 5m
        annotations:
          summary: The controller does nothing without {{ $labels.part }}.
      - alert: HookhealthCannotReadApplications
        expr: rate(hookhealth_application_read_errors_total[5m]) > 0
        for: 10m
        annotations:
          summary: The hub does not answer, so nothing is released or deleted.
      - alert: HookhealthObjectWaitsLong
        expr: hookhealth_oldest_wait_seconds{reason!="TTLRunning"} > 3600
        annotations:
          summary: An object has waited an hour ({{ $labels.reason }}). Run hookhealth doctor.
