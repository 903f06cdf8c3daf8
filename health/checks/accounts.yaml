# Argo CD 2.10 and 2.11 panic on a PostDelete hook whose kind has no health, and
# the Application then never finishes deleting. These kinds are ready as soon as
# they exist.
kind: ServiceAccount
rules:
  - status: Healthy
---
group: rbac.authorization.k8s.io
kind: Role
rules:
  - status: Healthy
---
group: rbac.authorization.k8s.io
kind: RoleBinding
rules:
  - status: Healthy
---
group: rbac.authorization.k8s.io
kind: ClusterRole
rules:
  - status: Healthy
---
group: rbac.authorization.k8s.io
kind: ClusterRoleBinding
rules:
  - status: Healthy
