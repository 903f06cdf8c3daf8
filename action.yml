name: hookhealth
description: Say what a pull request will do in Argo CD, lint its customizations and hooks, and test health checks.
inputs:
  args:
    description: What to run, as words with spaces between them. With check, "-o github" and "--base" go without saying.
    default: check
  base:
    description: >-
      The branch that check compares with, so that it fails only on what the change adds. The default is
      the base of the pull request. With an empty one, it checks the whole repository.
    default: ${{ github.base_ref }}
  token:
    description: A token with "pull-requests:write". With one, check keeps a comment on the pull request up to date.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: |
        export -n TOKEN # Only gh is to see it.

        # actions/setup-go would leave its Go on the PATH of the job's later steps, and set their GOTOOLCHAIN.
        # Any Go from 1.21 on fetches the one that go.mod asks for, so take the newest that the runner has.
        go=$(compgen -G "$RUNNER_TOOL_CACHE/go/*/*/bin/go" | sort -V | tail -n 1) || go=$(command -v go) || {
          echo "::error title=hookhealth::This runner has no Go to build hookhealth with. Add a step with actions/setup-go before this one."
          exit 2
        }
        GOTOOLCHAIN=auto GOWORK=off GOROOT='' GOFLAGS='' GOOS='' GOARCH='' "$go" build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/hookhealth" .

        read -r -d '' -a args <<<"${ARGS:-check}" || true
        if [ "${args[0]}" != check ]; then
          exec "$RUNNER_TEMP/hookhealth" "${args[@]}"
        fi

        # The user's own flags come last, and so win.
        summary="$RUNNER_TEMP/hookhealth.md"
        ours=(-o github --summary "$summary")
        if [ -n "$BASE" ]; then
          ours+=(--base "origin/$BASE")
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
            # If this fails, hookhealth says what the clone lacks.
            git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" "+refs/heads/$BASE:refs/remotes/origin/$BASE" || true
          fi
        fi
        echo "### hookhealth could not run. The log of the job says why." >"$summary"
        status=0
        "$RUNNER_TEMP/hookhealth" check "${ours[@]}" "${args[@]:1}" || status=$?
        # Only under -o github does hookhealth write the job's summary itself.
        [ -s "${GITHUB_STEP_SUMMARY:-}" ] || cat "$summary" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"

        comment() {
          export GH_TOKEN="$TOKEN" MARK="<!-- hookhealth $GITHUB_JOB -->"
          { echo "$MARK"; cat "$summary"; } >"$summary.comment"
          earlier=$(gh pr view "$PULL_REQUEST" --repo "$GITHUB_REPOSITORY" --json comments \
            --jq '[.comments[] | select(.viewerDidAuthor and (.body | startswith(env.MARK))) | .url][-1] // ""') || return
          if [ -n "$earlier" ]; then
            gh api --silent --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/${earlier##*-}" --field "body=@$summary.comment"
          else
            gh pr comment "$PULL_REQUEST" --repo "$GITHUB_REPOSITORY" --body-file "$summary.comment"
          fi
        }
        if [ -n "$TOKEN" ] && [ -n "$PULL_REQUEST" ]; then
          comment || echo "::warning title=hookhealth::The comment was not written. The token needs pull-requests:write, which that of a fork lacks."
        fi
        exit "$status"
