# Written, not captured: no Job controller leaves out a condition's type.
apiVersion: batch/v1
kind: Job
metadata:
  name: malformed-condition
status:
  conditions:
    - status: "True"
    - type: Failed
      status: "True"
