argocdVersion: "3.5"
config: [argocd/values.yaml]
rules: [rules]
tests: [checks]
apps:
  roots: [bootstrap/root.yaml]
  # A clone of that URL needs no such entry, since its remote says the same.
  repositories:
    https://git.example.com/platform.git: .
