# What the API server fills in, by the name of the Go type that has the field.
# The defaults that depend on another field are in defaults.go.

# Pods
Pod: {spec: {enableServiceLinks: true}}
PodSpec:
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  terminationGracePeriodSeconds: 30
Container: {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
ContainerPort: {protocol: TCP}
Probe: {timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
HTTPGetAction: {path: /, scheme: HTTP}
GRPCAction: {service: ""}
ObjectFieldSelector: {apiVersion: v1}
ResourceFieldSelector: {divisor: "0"}
FileKeySelector: {optional: false}

# Volumes
ConfigMapVolumeSource: &files {defaultMode: 420}
DownwardAPIVolumeSource: *files
ProjectedVolumeSource: *files
SecretVolumeSource: *files
ServiceAccountTokenProjection: {expirationSeconds: 3600}
HostPathVolumeSource: {type: ""}
AzureDiskVolumeSource: {cachingMode: ReadWrite, fsType: ext4, kind: Shared, readOnly: false}
ISCSIVolumeSource: &iscsi {iscsiInterface: default}
ISCSIPersistentVolumeSource: *iscsi
RBDVolumeSource: &rbd {pool: rbd, user: admin, keyring: /etc/ceph/keyring}
RBDPersistentVolumeSource: *rbd
ScaleIOVolumeSource: &scaleIO {storageMode: ThinProvisioned, fsType: xfs}
ScaleIOPersistentVolumeSource: *scaleIO

# Workloads
DeploymentSpec: {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600}
DeploymentStrategy: {type: RollingUpdate}
DaemonSetSpec: {revisionHistoryLimit: 10}
DaemonSetUpdateStrategy: {type: RollingUpdate}
ReplicaSetSpec: {replicas: 1}
ReplicationControllerSpec: {replicas: 1}
StatefulSetSpec:
  replicas: 1
  revisionHistoryLimit: 10
  podManagementPolicy: OrderedReady
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
# A CronJob's template of a Job gets none of these.
Job: {spec: {completionMode: NonIndexed, suspend: false, manualSelector: false}}
PodFailurePolicyOnPodConditionsPattern: {status: "True"}
CronJobSpec: {concurrencyPolicy: Allow, suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1}
HorizontalPodAutoscalerSpec: {minReplicas: 1}

# Networking
ServiceSpec: {type: ClusterIP, sessionAffinity: None}
ServicePort: {protocol: TCP}
EndpointPort: {protocol: TCP}
NetworkPolicyPort: {protocol: TCP}
IngressClassParametersReference: {scope: Cluster}

# Storage
PersistentVolumeClaimSpec: {volumeMode: Filesystem}
PersistentVolumeClaimStatus: {phase: Pending}
PersistentVolumeSpec: {volumeMode: Filesystem, persistentVolumeReclaimPolicy: Retain}
StorageClass: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
CSIDriverSpec:
  attachRequired: true
  fsGroupPolicy: ReadWriteOnceWithFSType
  podInfoOnMount: false
  requiresRepublish: false
  seLinuxMount: false
  storageCapacity: false
  volumeLifecycleModes: [Persistent]

# Admission
ValidatingWebhook: {failurePolicy: Fail, matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, timeoutSeconds: 10}
MutatingWebhook:
  {failurePolicy: Fail, matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, timeoutSeconds: 10, reinvocationPolicy: Never}
Rule: {scope: "*"}
ServiceReference: {port: 443}
ValidatingAdmissionPolicySpec: {failurePolicy: Fail}
MutatingAdmissionPolicySpec: {failurePolicy: Fail}
MatchResources: {matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}}

# The rest
Secret: {type: Opaque}
RoleRef: {apiGroup: rbac.authorization.k8s.io}
PriorityClass: {preemptionPolicy: PreemptLowerPriority}
CustomResourceDefinitionSpec: {conversion: {strategy: None}}
