# What rules answer for objects that lack fields. The tests run each case in hookhealth's
# sandbox, in cel-go and in Argo CD's own VM. A rule is [WHEN, STATUS], and the last has no WHEN.
- rules: [["status.phase != 'Ready'", Progressing], ["", Healthy]]
  cases:
    - {object: {}, status: Progressing, message: status.phase is missing}
    - {object: {status: {phase: Ready}}, status: Healthy}
- rules: [["status.phase != 'Ready'", Degraded], ["", Healthy]]
  cases:
    - {object: {}, status: Progressing, message: status.phase is missing}
- rules: [["status.readyReplicas < spec.replicas", Progressing], ["status.phase == 'Running'", Healthy], ["", Unknown]]
  cases:
    - {object: {spec: {replicas: 3}, status: {phase: Running}}, status: Progressing, message: status.readyReplicas is missing}
    - {object: {spec: {replicas: 0}, status: {phase: Running}}, status: Healthy}
    - {object: {spec: {}, status: {phase: Running}}, status: Healthy}
    - {object: {spec: {replicas: 3}, status: {phase: Lost}}, status: Unknown}
- rules: [["status.failed > 0", Degraded], ["status.succeeded > 0", Healthy], ["", Progressing]]
  cases:
    - {object: {status: {succeeded: 1}}, status: Healthy}
- rules: [["conditions.Failed.status == 'True'", Degraded], ["", Healthy]]
  cases:
    - {object: {status: {conditions: [{type: Ready, status: "True"}]}}, status: Healthy}
- rules: [["size(status.shards.filter(s, s.error != '')) > 0", Degraded], ["", Healthy]]
  cases:
    - {object: {status: {shards: [{name: a}, {name: b, error: Disk full}]}}, status: Degraded}
    - {object: {status: {shards: [{name: a}]}}, status: Healthy}
- rules: [["status.load * 1.5 > 1.2", Degraded], ["", Healthy]]
  cases:
    - {object: {status: {load: 1.0}}, status: Degraded}
    - {object: {status: {load: 0.5}}, status: Healthy}

# These fields are never read as zero.
- rules:
    - ["status.observedGeneration != metadata.generation || conditions.Ready.observedGeneration < metadata.generation", Progressing]
    - ["", Healthy]
  cases:
    - {object: {metadata: {generation: 2}, status: {conditions: [{type: Ready}]}}, status: Healthy}
    - {object: {status: {observedGeneration: 2}}, status: Healthy}
- rules: [["status.observedGeneration != metadata.generation || !status.ready", Progressing], ["", Healthy]]
  cases:
    - {object: {metadata: {generation: 2}, status: {}}, status: Progressing, message: status.ready is missing}

# With has(), a rule says what a missing field means.
- rules: [["has(status.phase) && status.phase != 'Ready'", Progressing], ["", Healthy]]
  cases:
    - {object: {}, status: Healthy}
- rules: [["!has(status.endpoint)", Suspended], ["", Healthy]]
  cases:
    - {object: {}, status: Progressing, message: status.endpoint is missing}
    - {object: {status: {}}, status: Suspended}
- rules: [["status.?phase.orValue('') != 'Ready'", Progressing], ["", Healthy]]
  cases:
    - {object: {}, status: Progressing, message: status is missing}

# An operator leaves out a false, in an item too.
- rules: [["size(status.shards.filter(s, !s.ready)) > 0", Degraded], ["", Healthy]]
  cases:
    - {object: {status: {shards: [{ready: true}, {}]}}, status: Progressing, message: "status.shards[].ready is missing"}
    - {object: {}, status: Healthy}
- rules: [["status.shards.map(s, s.lag).exists(n, n != 0)", Degraded], ["status.shards.map(s, s.state).exists(n, n != 'Up')", Degraded], ["", Healthy]]
  cases:
    - {object: {status: {shards: [{state: Up}]}}, status: Healthy}
    - {object: {status: {shards: [{lag: 0}]}}, status: Progressing, message: "status.shards[].state is missing"}
- rules: [["(status.init + status.main).exists(c, c.failed)", Degraded], ["", Healthy]]
  cases:
    - {object: {status: {main: [{failed: true}]}}, status: Progressing, message: status.init is missing}
    - {object: {status: {main: [{failed: false}]}}, status: Healthy}
- rules: [["!status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')", Progressing], ["", Healthy]]
  cases:
    - {object: {}, status: Progressing, message: status.conditions is missing}

# A Healthy rule passes over no item.
- rules: [["size(status.shards.filter(s, s.state != 'Up')) == 0", Healthy], ["", Progressing]]
  cases:
    - {object: {status: {shards: [{state: Up}, {}]}}, status: Progressing}
