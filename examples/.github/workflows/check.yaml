name: check
on: [pull_request]
jobs:
  hookhealth:
    runs-on: ubuntu-latest
    permissions: {contents: read, pull-requests: write}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/checkout@v6
        with: # Your mirror of hookhealth.
          repository: your-org/hookhealth
          path: .hookhealth
      - uses: ./.hookhealth
        with:
          token: ${{ github.token }}
