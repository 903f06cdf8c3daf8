name: hookhealth
description: Lint Argo CD customizations and hooks, and test health checks.
inputs:
  args:
    description: >-
      What to run, as words with spaces between them. The default is "check -o github" if the
      repository has a .hookhealth.yaml at its top, and otherwise "lint -o github .".
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
      run: |
        go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/hookhealth" .
        default="lint -o github ."
        if [ -e .hookhealth.yaml ]; then
          default="check -o github"
        fi
        read -r -d '' -a args <<<"${ARGS:-$default}" || true
        "$RUNNER_TEMP/hookhealth" "${args[@]}"
