- id: hookhealth-lint
  name: hookhealth lint
  description: Find broken Argo CD customizations and doomed hooks.
  language: golang
  entry: hookhealth lint --allow-unrelated
  # It walks the repository, and so passes over templates and unrelated YAML.
  pass_filenames: false
  # A deleted file may be what a hook needs, and pre-commit matches no deleted file.
  always_run: true
- id: hookhealth-check
  name: hookhealth check
  description: Check that argocd-cm is up to date, the health tests pass and lint is clean.
  language: golang
  entry: hookhealth check
  pass_filenames: false
  always_run: true
