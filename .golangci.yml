version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        controller:
          files: ["**/controller/**", "**/argocd/**"]
          deny:
            - pkg: github.com/hookhealth/hookhealth/lua
              desc: the controller reads an object's status directly
            - pkg: github.com/hookhealth/hookhealth/generator
              desc: the controller reads an object's status directly
    errcheck:
      exclude-functions:
        - (*os.File).Close # only of files that were read; atomicfile checks its own
    exhaustive:
      default-signifies-exhaustive: true

formatters:
  enable:
    - gofumpt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/hookhealth/hookhealth]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
