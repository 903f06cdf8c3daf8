- id: hookhealth-lint
  name: hookhealth lint
  description: Find broken Argo CD customizations and doomed hooks.
  language: golang
  entry: hookhealth lint
  # It walks the repository, and so passes over templates and unrelated YAML.
  pass_filenames: false
  files: \.(ya?ml|json)$
