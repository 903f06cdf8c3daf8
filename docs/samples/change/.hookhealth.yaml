argocdVersion: "3.6"
apps:
  roots: [apps.yaml]
  repositories:
    https://git.example.com/platform.git: .
