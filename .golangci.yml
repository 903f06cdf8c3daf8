version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - exhaustive
    - gocritic
    - lll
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
    errcheck:
      exclude-functions:
        - (*os.File).Close # only of files that were read; atomicfile checks its own
    exhaustive:
      default-signifies-exhaustive: true
    lll:
      line-length: 140
  exclusions:
    rules:
      - linters: [lll] # A test's tables hold YAML and expected output as they are.
        path: _test\.go$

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
