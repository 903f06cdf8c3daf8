argocdVersion: "3.6"
apps:
  roots: [root.yaml]
  repositories:
    https://git.example.com/platform.git: .
