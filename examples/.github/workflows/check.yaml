name: check
on: [pull_request]
jobs:
  hookhealth:
    runs-on: ubuntu-latest
    permissions: {contents: read, pull-requests: write}
    steps:
      - uses: actions/checkout@v6
      # Nothing is published yet, so this takes hookhealth from your own mirror.
      - uses: actions/checkout@v6
        with:
          repository: your-org/hookhealth
          path: .hookhealth
      - uses: ./.hookhealth
        with:
          args: check --mutate -o github
          token: ${{ github.token }}
