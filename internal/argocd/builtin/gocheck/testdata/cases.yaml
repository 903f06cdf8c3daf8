# Each case has an object, and what the newest Argo CD answers at 2026-01-01T12:00:00Z.
# "older" gives the status on other versions. The end-to-end tests put the same objects to Argo CD's code.

# Deployment
- want: Healthy
  message: "Pods available: 3"
  object: {apiVersion: apps/v1, kind: Deployment, metadata: {generation: 2}, spec: {replicas: 3},
    status: {observedGeneration: 2, replicas: 3, updatedReplicas: 3, availableReplicas: 3}}
- want: Suspended
  message: The rollout is paused
  object: {apiVersion: apps/v1, kind: Deployment, metadata: {generation: 2}, spec: {paused: true}}
- want: Progressing
  message: Waiting for the controller to observe generation 2
  object: {apiVersion: apps/v1, kind: Deployment, metadata: {generation: 2},
    status: {observedGeneration: 1, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}}
- want: Degraded
  message: "The rollout passed its deadline: web-2 timed out"
  object: {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 3},
    status: {conditions: [{type: Progressing, reason: ProgressDeadlineExceeded, message: web-2 timed out}]}}
- want: Progressing
  message: "Pods updated: 1 of 3"
  object: {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 3}, status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1}}
- want: Progressing
  message: "Old Pods still to stop: 1"
  object: {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 3}, status: {replicas: 4, updatedReplicas: 3, availableReplicas: 4}}
- want: Progressing
  message: "Pods available: 2 of 3"
  object: {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 3}, status: {replicas: 3, updatedReplicas: 3, availableReplicas: 2}}
- want: Unknown
  message: 'the built-in check fails: Argo CD 3.6 does not take the apiVersion "apps/v1beta2"'
  object: {apiVersion: apps/v1beta2, kind: Deployment}

# ReplicaSet
- want: Healthy
  message: "Pods available: 2"
  object: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {generation: 1}, spec: {replicas: 2},
    status: {observedGeneration: 1, availableReplicas: 2, conditions: [{type: ReplicaFailure, status: "False"}]}}
- want: Progressing
  message: Waiting for the controller to observe generation 1
  object: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {generation: 1}}
- want: Progressing
  message: "Pods available: 1 of 2"
  object: {apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 2}, status: {availableReplicas: 1}}
- want: Degraded
  message: "Pods cannot be created or deleted: FailedCreate: over 100% of quota"
  object: {apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 2},
    status: {conditions: [{type: ReplicaFailure, status: "True", reason: FailedCreate, message: over 100% of quota}]}}

# DaemonSet
- want: Healthy
  message: "Pods available: 4"
  object: {apiVersion: apps/v1, kind: DaemonSet, metadata: {generation: 3},
    status: {observedGeneration: 3, desiredNumberScheduled: 4, updatedNumberScheduled: 4, numberAvailable: 4}}
- want: Progressing
  message: Waiting for the controller to observe generation 3
  object: {apiVersion: apps/v1, kind: DaemonSet, metadata: {generation: 3}, spec: {updateStrategy: {type: OnDelete}}}
- want: Healthy
  message: "Pods are updated only when deleted: 1 of 4 so far"
  object: {apiVersion: apps/v1, kind: DaemonSet, spec: {updateStrategy: {type: OnDelete}},
    status: {desiredNumberScheduled: 4, updatedNumberScheduled: 1}}
- want: Progressing
  message: "Pods updated: 1 of 4"
  object: {apiVersion: apps/v1, kind: DaemonSet, status: {desiredNumberScheduled: 4, updatedNumberScheduled: 1, numberAvailable: 4}}
- want: Progressing
  message: "Pods available: 3 of 4"
  object: {apiVersion: apps/v1, kind: DaemonSet, status: {desiredNumberScheduled: 4, updatedNumberScheduled: 4, numberAvailable: 3}}

# StatefulSet
- want: Progressing
  message: Waiting for the controller to observe generation 1
  object: {apiVersion: apps/v1, kind: StatefulSet}
- want: Progressing
  message: "Pods ready: 2 of 3"
  object: {apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 3, updateStrategy: {type: OnDelete}},
    status: {observedGeneration: 1, readyReplicas: 2}}
- want: Healthy
  message: "Pods ready: 3"
  object: {apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 3, updateStrategy: {type: OnDelete}},
    status: {observedGeneration: 1, readyReplicas: 3, currentRevision: db-1, updateRevision: db-2}}
- want: Progressing
  message: "Pods updated: 1 of 2"
  object: {apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}},
    status: {observedGeneration: 1, readyReplicas: 3, updatedReplicas: 1}}
- want: Healthy
  message: "Pods ready: 3"
  object: {apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}},
    status: {observedGeneration: 1, readyReplicas: 3, updatedReplicas: 2, currentRevision: db-1, updateRevision: db-2}}
- want: Progressing
  message: 'Pods updated to revision "db-2": 2'
  object: {apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 3, updateStrategy: {type: RollingUpdate}},
    status: {observedGeneration: 1, readyReplicas: 3, updatedReplicas: 2, currentRevision: db-1, updateRevision: db-2}}
- want: Healthy
  message: "Pods ready: 3"
  object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {generation: 1}, spec: {replicas: 3},
    status: {observedGeneration: 1, readyReplicas: 3, currentRevision: db-2, updateRevision: db-2}}

# Pod
- want: Unknown
  message: No phase is reported
  object: {apiVersion: v1, kind: Pod}
- want: Unknown
  message: The Pod is running, and its restartPolicy is ""
  object: {apiVersion: v1, kind: Pod, status: {phase: Running}}
- want: Progressing
  message: The Pod is pending
  object: {apiVersion: v1, kind: Pod, status: {phase: Pending}}
- want: Progressing
  message: "The Pod is not scheduled: Unschedulable"
  object: {apiVersion: v1, kind: Pod, status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}}
- want: Progressing
  message: 'Container "setup" is waiting: CrashLoopBackOff'
  object: {apiVersion: v1, kind: Pod, spec: {restartPolicy: Always},
    status: {phase: Pending, initContainerStatuses: [{name: setup, state: {waiting: {reason: CrashLoopBackOff}}}]}}
- want: Progressing
  message: 'Container "web" is waiting: ErrImagePull'
  object: {apiVersion: v1, kind: Pod, spec: {restartPolicy: Never},
    status: {phase: Pending, containerStatuses: [{name: web, state: {waiting: {reason: ErrImagePull}}}]}}
- want: Degraded
  message: 'Container "web" cannot start: ErrImagePull'
  object: {apiVersion: v1, kind: Pod, spec: {restartPolicy: Always},
    status: {phase: Pending, containerStatuses: [{name: web, state: {waiting: {reason: ErrImagePull}}}]}}
- want: Degraded
  message: 'Container "web" cannot start: CreateContainerConfigError: no Secret'
  object: {apiVersion: v1, kind: Pod, spec: {restartPolicy: Always},
    status: {phase: Pending, containerStatuses: [{name: web, state: {waiting: {reason: CreateContainerConfigError, message: no Secret}}}]}}
- want: Degraded
  message: 'Container "web" cannot start: CrashLoopBackOff'
  object: {apiVersion: v1, kind: Pod, spec: {restartPolicy: Always},
    status: {phase: Running, containerStatuses: [{name: proxy}, {name: web, state: {waiting: {reason: CrashLoopBackOff}}}]}}
- want: Healthy
  message: The Pod is ready
  object: {apiVersion: v1, kind: Pod, spec: {restartPolicy: Always},
    status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{lastState: {terminated: {exitCode: 1}}}]}}
- want: Progressing
  message: "The Pod is not ready: ContainersNotReady"
  object: {apiVersion: v1, kind: Pod, spec: {restartPolicy: Always},
    status: {phase: Running, conditions: [{type: Ready, status: "False", reason: ContainersNotReady}]}}
- want: Degraded
  message: 'Container "web" exited with code 137 earlier, and the Pod is not ready: OOMKilled'
  object: {apiVersion: v1, kind: Pod, spec: {restartPolicy: Always},
    status: {phase: Running, containerStatuses: [{name: web, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}}]}}
- want: Healthy
  message: The Pod succeeded
  object: {apiVersion: v1, kind: Pod, status: {phase: Succeeded}}
- want: Degraded
  message: 'Container "web" exited with code 2: Error'
  object: {apiVersion: v1, kind: Pod, status: {phase: Failed, containerStatuses: [{name: web, state: {terminated: {exitCode: 2, reason: Error}}}]}}
- want: Degraded
  message: "The Pod failed: Evicted: the disk is full"
  object: {apiVersion: v1, kind: Pod,
    status: {phase: Failed, reason: Evicted, message: the disk is full, containerStatuses: [{state: {terminated: {exitCode: 137}}}]}}
- want: Healthy
  message: The Pod is ready
  older: {"2.8": Progressing, "3.5": Progressing}
  object: {apiVersion: v1, kind: Pod, metadata: {annotations: {argocd.argoproj.io/ignore-restart-policy: "true"}},
    spec: {restartPolicy: Never}, status: &ready {phase: Running, conditions: [{type: Ready, status: "True"}]}}
- want: Progressing
  message: Waiting for the Pod to finish, as its restartPolicy is OnFailure
  object: {apiVersion: v1, kind: Pod, metadata: {annotations: {argocd.argoproj.io/ignore-restart-policy: "true", helm.sh/hook: test}},
    spec: {restartPolicy: OnFailure}, status: *ready}
- want: Progressing
  message: Waiting for the Pod to finish, as its restartPolicy is Never
  object: {apiVersion: v1, kind: Pod,
    metadata: {annotations: {argocd.argoproj.io/ignore-restart-policy: "true", argocd.argoproj.io/hook: "Skip,PreSync"}},
    spec: {restartPolicy: Never}, status: *ready}
- want: Healthy
  message: The Pod is ready
  older: {"3.5": Progressing}
  object: {apiVersion: v1, kind: Pod,
    metadata: {annotations: {argocd.argoproj.io/ignore-restart-policy: "true", argocd.argoproj.io/hook: "Skip,PostDelete"}},
    spec: {restartPolicy: Never}, status: *ready}

# Job
- want: Progressing
  message: "The Job has not finished: 1 active, 0 succeeded, 2 failed"
  object: {apiVersion: batch/v1, kind: Job, status: {active: 1, failed: 2, conditions: [{type: FailureTarget, status: "True"}]}}
- want: Healthy
  message: The Job is complete
  object: {apiVersion: batch/v1, kind: Job, status: {conditions: [{type: Complete, status: "False"}]}}
- want: Degraded
  message: "The Job failed: DeadlineExceeded"
  object: {apiVersion: batch/v1, kind: Job,
    status: {conditions: [{type: Suspended, status: "True"}, {type: Failed, status: "True", reason: DeadlineExceeded}]}}
- want: Suspended
  message: The Job is suspended
  object: {apiVersion: batch/v1, kind: Job,
    status: {conditions: [{type: Complete, status: "True"}, {type: Suspended, status: "False"}, {type: Suspended, status: "True"}]}}
- want: Progressing
  message: "The Job has not finished: 1 active, 0 succeeded, 0 failed"
  older: {"2.8": Healthy, "3.5": Healthy}
  object: {apiVersion: batch/v1, kind: Job, status: {active: 1, conditions: [{type: Suspended, status: "False"}]}}

# Workflow
- want: Progressing
  message: The Workflow has not started
  object: {apiVersion: argoproj.io/v1alpha1, kind: Workflow}
- want: Progressing
  message: The Workflow has not started
  object: {apiVersion: argoproj.io/v1alpha1, kind: Workflow, status: {phase: Pending}}
- want: Progressing
  message: The Workflow is running
  object: {apiVersion: argoproj.io/v1alpha1, kind: Workflow, status: {phase: Running}}
- want: Healthy
  message: The Workflow succeeded
  object: {apiVersion: argoproj.io/v2, kind: Workflow, status: {phase: Succeeded}}
- want: Degraded
  message: "The Workflow failed: step two failed"
  object: {apiVersion: argoproj.io/v1alpha1, kind: Workflow, status: {phase: Failed, message: step two failed}}
- want: Degraded
  message: The Workflow failed
  object: {apiVersion: argoproj.io/v1alpha1, kind: Workflow, status: {phase: Error}}
- want: Unknown
  message: The phase is "Skipped"
  object: {apiVersion: argoproj.io/v1alpha1, kind: Workflow, status: {phase: Skipped}}

# Service, Ingress, APIService and PersistentVolumeClaim
- want: Healthy
  message: The Service needs no load balancer
  object: {apiVersion: v1, kind: Service, spec: {type: NodePort, ports: [{targetPort: http}, {targetPort: 80}]}}
- want: Progressing
  message: Waiting for a load balancer
  object: {apiVersion: v1, kind: Service, spec: {type: LoadBalancer}}
- want: Healthy
  message: "A load balancer is assigned: 192.0.2.1"
  object: {apiVersion: v1, kind: Service, spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}
- want: Healthy
  message: A load balancer is assigned
  object: {apiVersion: networking.k8s.io/v1, kind: Ingress, status: {loadBalancer: {ingress: [{}]}}}
- want: Progressing
  message: Waiting for a load balancer
  object: {apiVersion: extensions/v1beta1, kind: Ingress, status: {loadBalancer: {ingress: soon}}}
- want: Healthy
  message: The API is available
  object: {apiVersion: apiregistration.k8s.io/v1, kind: APIService,
    spec: {caBundle: YQ==, group: example.com, version: v1, service: {namespace: a, name: b, port: 443}, insecureSkipTLSVerify: false},
    status: {conditions: [{type: Available, status: "True"}]}}
- want: Progressing
  message: "The API is not available: MissingEndpoints"
  object: {apiVersion: apiregistration.k8s.io/v1beta1, kind: APIService,
    status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}}
- want: Progressing
  message: Waiting for a volume
  object: {apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Pending}}
- want: Healthy
  message: "Bound to a volume: data"
  object: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: data}, status: {phase: Bound, capacity: {storage: 1Gi}}}
- want: Degraded
  message: The volume is lost
  object: {apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Lost}}
- want: Unknown
  message: No phase is reported
  object: {apiVersion: v1, kind: PersistentVolumeClaim}

# HorizontalPodAutoscaler
- want: Progressing
  message: Waiting for the autoscaler to be able to scale
  older: {"3.4": Progressing}
  object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, status: {conditions: [{type: ScalingActive, status: "True"}]}}
- want: Healthy
  message: "ScalingLimited is True: TooFewReplicas"
  older: {"3.4": Healthy}
  object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
    status: {conditions: [{type: ScalingLimited, status: "True", reason: TooFewReplicas}]}}
- want: Degraded
  message: "AbleToScale is False: FailedUpdateScale"
  older: {"3.4": Degraded}
  object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
    status: {conditions: [{type: AbleToScale, status: "False", reason: FailedUpdateScale}]}}
- want: Degraded
  message: "ScalingActive is False: InvalidSelector"
  older: {"3.4": Healthy, "3.5.0": Degraded}
  object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
    status: {conditions: [{type: AbleToScale, status: "True"}, {type: ScalingActive, status: "False", reason: InvalidSelector}]}}
- want: Degraded
  message: "ScalingActive is not set: FailedComputeMetricsReplicas"
  older: {"3.4": Progressing, "3.5.0": Degraded}
  object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
    status: {conditions: [{type: ScalingActive, reason: FailedComputeMetricsReplicas}]}}
- want: Degraded
  message: "ScalingActive is False: FailedGetExternalMetric"
  older: {"3.4": Progressing, "3.5.0": Degraded}
  object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
    status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetExternalMetric}]}}
- want: Degraded
  message: "ScalingActive is False: FailedGetPodsMetric"
  object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
    status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetPodsMetric, lastTransitionTime: "2026-01-01T11:58:00Z"}]}}
- want: Progressing
  message: "ScalingActive is False: FailedGetResourceMetric"
  older: {"3.4": Degraded, "3.5": Degraded}
  object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
    status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetResourceMetric, lastTransitionTime: "2026-01-01T11:58:01Z"}]}}
- want: Progressing
  message: "ScalingActive is False: FailedGetObjectMetric"
  older: {"3.5": Degraded}
  object:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata:
      annotations:
        autoscaling.alpha.kubernetes.io/conditions: >
          [{"type": "ScalingActive", "status": "False", "reason": "FailedGetObjectMetric", "lastTransitionTime": "2026-01-01T11:59:00Z"}]
- want: Progressing
  message: Waiting for the autoscaler to be able to scale
  object: {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, status: {conditions: [{type: AbleToScale, status: "True"}]}}
- want: Unknown
  message: 'the built-in check fails: Argo CD 3.6 does not take the apiVersion "autoscaling/v2beta1"'
  older: {"2.8": Healthy, "3.4": Healthy, "3.5.0": Unknown}
  object: {apiVersion: autoscaling/v2beta1, kind: HorizontalPodAutoscaler,
    spec: {metrics: [{type: Object, object: {target: {kind: Service, name: web}, metricName: hits, targetValue: 2k}}]},
    status: {conditions: [{type: AbleToScale, status: "True"}]}}
- want: Unknown
  message: 'the built-in check fails: Argo CD 3.6 does not take the apiVersion "autoscaling/v2beta2"'
  older: {"3.4": Degraded, "3.5.0": Unknown}
  object: {apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler,
    status: {conditions: [{type: AbleToScale, status: "False", reason: FailedGetScale}]}}
