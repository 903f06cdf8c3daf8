name: hookhealth
description: Lint Argo CD customizations and hooks, and test health checks.
inputs:
  args:
    description: What to run, as words with spaces between them.
    default: lint -o github .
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
        read -r -d '' -a args <<<"$ARGS" || true
        "$RUNNER_TEMP/hookhealth" "${args[@]}"
