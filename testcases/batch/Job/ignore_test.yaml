tests:
  # Git holds the short TTL, so a parked one would make the app OutOfSync.
  - inputPath: testdata/parked.yaml
    ignored:
      - /spec/ttlSecondsAfterFinished
  - inputPath: testdata/complete.yaml
    ignored: []
