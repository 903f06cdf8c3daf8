repos:
  - repo: https://git.example.com/your-org/hookhealth
    rev: COMMIT
    hooks:
      - id: hookhealth-check
        args: [--base, origin/main]
