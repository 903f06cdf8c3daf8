group: a.com
kind: Queue
ignoreDifferences:
  jsonPointers: [/spec/size]
rules:
  - status: Healthy
---
group: b.com
kind: "*"
ignoreDifferences:
  jsonPointers: [/spec/size]
rules:
  - status: Healthy
---
group: batch
kind: Job
rules:
  - status: Healthy
