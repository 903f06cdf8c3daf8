argocdVersion: "3.6"
config: [argocd/values.yaml]
rules: [rules]
tests: [checks]
lint:
  paths: [apps]
