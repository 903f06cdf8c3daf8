# Each group has an object. A case makes its old manifest by the merge patch "from", and its new one from that by "to".
#
#   want       what comes of a client-side apply: passes, refuses PATH, may refuse PATH, keeps PATH
#   server     what comes of a server-side apply, if that is something else
#   replace    the same for replacing. A group's "replacing" is a refusal that each replacement gets
#   same       the ways in which no difference is found
#   gone       a field that the object has no more after an update that passes
#   live       a patch by which the cluster has changed the object since it was made
#   lucky      the exception to "may refuse" holds
#   invalid    the new manifest could not even make a new object
#   unshown    Argo CD's own comparison may miss the edit that is refused
#
# $NAME is a name of the case's own, and $IP, $PORT and $OTHER_PORT are the way's own. $NULL is a null that stays in the manifest.

cluster:
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: rigid}, provisioner: example.com/disk}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: elastic}, provisioner: example.com/disk, allowVolumeExpansion: true}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: databases.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Database, plural: databases}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-validations:
                - {rule: "self.metadata.name != '' && (!has(oldSelf.spec.zone) || has(self.spec.zone))", message: zone must stay}
              properties:
                spec:
                  type: object
                  x-kubernetes-validations:
                    - {rule: self.size >= oldSelf.size, fieldPath: .size, message: size cannot shrink}
                  properties:
                    engine: {type: string, maxLength: 20, default: postgres, x-kubernetes-validations: [{rule: self == oldSelf}]}
                    zone: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: self == oldSelf, message: zone is fixed}]}
                    size: {type: integer}
                    note: {type: string}
                    users:
                      type: array
                      maxItems: 5
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          name: {type: string, maxLength: 20}
                          role: {type: string, maxLength: 20, default: reader, x-kubernetes-validations: [{rule: self == oldSelf}]}

groups:
  - object:
      apiVersion: apps/v1
      kind: Deployment
      spec:
        selector: {matchLabels: {app: a}}
        template: {metadata: {labels: {app: a, tier: b}}, spec: {containers: [{name: c, image: "app:1"}]}}
    cases:
      - {to: {spec: {selector: {matchLabels: {tier: b}}}}, want: refuses spec.selector}
      - {to: {spec: {template: {metadata: {labels: {tier: c}}}}}, want: passes}
      - {want: passes, same: all}
      - to: {spec: {selector: {matchLabels: null, matchExpressions: [{key: app, operator: In, values: [a]}]}}}
        want: refuses spec.selector
      - from: {spec: {selector: {matchLabels: {tier: b}}}}
        to: {spec: {selector: {matchLabels: {tier: null}}}}
        want: refuses spec.selector
        unshown: true
      - {to: {spec: {selector: {matchExpressions: []}}}, want: passes, same: all}
      - {to: {spec: {strategy: {type: Recreate}}}, want: passes, server: refuses spec.strategy}
      - from: {spec: {strategy: {type: RollingUpdate}}}
        to: {spec: {strategy: {type: Recreate}}}
        want: passes
        server: refuses spec.strategy
      # The two steps of the cure.
      - {to: {spec: {strategy: {rollingUpdate: {maxSurge: 1}}}}, want: passes}
      - from: {spec: {strategy: {rollingUpdate: {maxSurge: 1}}}}
        to: {spec: {strategy: {type: Recreate, rollingUpdate: null}}}
        want: passes
        gone: spec.strategy.rollingUpdate
      - from: {spec: {strategy: {rollingUpdate: {maxSurge: 1}}}}
        to: {spec: {strategy: {type: Recreate}}}
        want: refuses spec.strategy
        invalid: true
      - {from: {spec: {strategy: {type: Recreate}}}, to: {spec: {strategy: null}}, want: passes, same: server replace}
      - to: {spec: {replicas: 1, revisionHistoryLimit: 10, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%}}}}
        want: passes
        same: all
      - from: {spec: {replicas: 1, progressDeadlineSeconds: 600}}
        to: {spec: {replicas: null, progressDeadlineSeconds: null}}
        want: passes
        same: all
      - {from: {spec: {replicas: 2}}, to: {spec: {replicas: null}}, want: passes, same: server replace}
      - {from: {spec: {minReadySeconds: 2}}, to: {spec: {minReadySeconds: null}}, want: passes, same: replace, gone: spec.minReadySeconds}
      - from: {spec: {template: {spec: {containers: [{name: c, image: "app:1", imagePullPolicy: Always}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1"}]}}}}
        want: passes
        same: server replace
      - from: {spec: {template: {spec: {containers: [{name: c, image: "app:1", env: [{name: A}, {name: B}]}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", env: [{name: A}]}]}}}}
        want: passes
        same: replace
      - from: {spec: {template: {spec: {containers: [{name: c, image: "app:1", ports: [{containerPort: 53, protocol: UDP}]}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", ports: [{containerPort: 53}]}]}}}}
        want: passes
        same: replace
      - from: {spec: {template: {spec: {volumes: [{name: v, secret: {secretName: s, defaultMode: 256}}]}}}}
        to: {spec: {template: {spec: {volumes: [{name: v, secret: {secretName: s}}]}}}}
        want: passes
        same: server replace
      - from: {spec: {template: {spec: {volumes: [{name: v, emptyDir: {}}]}}}}
        to: {spec: {template: {spec: {volumes: [{name: v, configMap: {name: m}}]}}}}
        want: passes
      - {from: {metadata: {labels: {a: b}}}, to: {metadata: {labels: null}}, want: passes, same: replace, gone: metadata.labels}
      - to: {spec: {template: {spec: {dnsPolicy: ClusterFirst, hostNetwork: false, tolerations: [], nodeSelector: {}, affinity: $NULL}}}}
        want: passes
        same: all
      - {to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", resources: {}}]}}}}, want: passes, same: all}
      - from: {spec: {template: {spec: {containers: [{name: c, image: "app:1", resources: {}}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1"}]}}}}
        want: passes
        same: server replace
      - from: {spec: {template: {spec: {containers: [{name: c, image: "app:1", resources: {limits: {cpu: "1", memory: 1Gi}}}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", resources: {limits: {cpu: 1000m, memory: 1024Mi}}}]}}}}
        want: passes
        same: all
      - from: {spec: {template: {spec: {containers: [{name: c, image: "app:1", ports: [{containerPort: 80}], readinessProbe: {httpGet: {port: 80}}}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", ports: [{containerPort: 80, protocol: TCP}], readinessProbe: {httpGet: {port: 80, path: /}, periodSeconds: 10}}]}}}}
        want: passes
        same: all
      - from: {spec: {template: {spec: {volumes: [{name: v, secret: {secretName: s}}]}}}}
        to: {spec: {template: {spec: {volumes: [{name: v, secret: {secretName: s, defaultMode: 420}}]}}}}
        want: passes
        same: all
      - from: {spec: {template: {spec: {serviceAccountName: robot}}}}
        to: {spec: {template: {spec: {serviceAccountName: null}}}}
        want: keeps spec.template.spec.serviceAccountName
        replace: passes
        same: all
      - from: {spec: {template: {spec: {serviceAccountName: robot}}}}
        to: {spec: {template: {spec: {serviceAccountName: default}}}}
        want: passes
      - from: {spec: {template: {spec: {serviceAccountName: default}}}}
        to: {spec: {template: {spec: {serviceAccountName: null}}}}
        want: passes
        same: all
      - {to: {metadata: {annotations: {a: b}}}, want: passes}
      - {to: {metadata: {annotations: {}, creationTimestamp: $NULL}, status: {}}, want: passes, same: all}

  - object:
      apiVersion: apps/v1
      kind: DaemonSet
      spec:
        selector: {matchLabels: {app: a}}
        template: {metadata: {labels: {app: a, tier: b}}, spec: {containers: [{name: c, image: "app:1"}]}}
    cases:
      - {to: {spec: {selector: {matchLabels: {tier: b}}}}, want: refuses spec.selector}
      - {to: {spec: {template: {metadata: {labels: {tier: c}}}}}, want: passes}
      - {to: {spec: {updateStrategy: {type: OnDelete}}}, want: passes}
      - {to: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 1}}}}, want: passes, same: all}

  - object:
      apiVersion: apps/v1
      kind: ReplicaSet
      spec:
        selector: {matchLabels: {app: a}}
        template: {metadata: {labels: {app: a, tier: b}}, spec: {containers: [{name: c, image: "app:1"}]}}
    cases:
      - {to: {spec: {selector: {matchLabels: {tier: b}}}}, want: refuses spec.selector}
      - {to: {spec: {template: {metadata: {labels: {tier: c}}}}}, want: passes}

  - object:
      apiVersion: apps/v1
      kind: StatefulSet
      spec:
        selector: {matchLabels: {app: a}}
        template: {metadata: {labels: {app: a, tier: b}}, spec: {containers: [{name: c, image: "app:1"}]}}
        serviceName: a
        volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
    cases:
      - {to: {spec: {selector: {matchLabels: {tier: b}}}}, want: refuses spec.selector}
      - {to: {spec: {serviceName: b}}, want: refuses spec.serviceName}
      - {to: {spec: {podManagementPolicy: Parallel}}, want: refuses spec.podManagementPolicy}
      - from: {spec: {podManagementPolicy: Parallel}}
        to: {spec: {podManagementPolicy: null}}
        want: refuses spec.podManagementPolicy
        unshown: true
      - {to: {spec: {podManagementPolicy: OrderedReady}}, want: passes, same: all}
      - {from: {spec: {podManagementPolicy: OrderedReady}}, to: {spec: {podManagementPolicy: null}}, want: passes, same: all}
      - to: {spec: {volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
        want: refuses spec.volumeClaimTemplates
      - to: {spec: {volumeClaimTemplates: [{metadata: {name: d, labels: {a: b}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
        want: refuses spec.volumeClaimTemplates
      - to: {spec: {volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ""}}]}}
        want: refuses spec.volumeClaimTemplates
      - {to: {spec: {volumeClaimTemplates: null}}, want: refuses spec.volumeClaimTemplates, unshown: true}
      - to: {spec: {volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]}}
        want: passes
        same: all
      - to: {spec: {volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1073741824"}}}}]}}
        want: passes
      - to: {spec: {volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeMode: Filesystem}}]}}
        want: passes
        same: server replace
      - to: {spec: {volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
        want: passes
        same: all
      - {to: {spec: {updateStrategy: {type: OnDelete}}}, want: refuses spec.updateStrategy, replace: passes}
      - {from: {spec: {updateStrategy: {type: RollingUpdate}}}, to: {spec: {updateStrategy: {type: OnDelete}}}, want: passes}
      # The cure for a client-side apply, and the two steps of that for a server-side one.
      - {to: {spec: {updateStrategy: {type: OnDelete, rollingUpdate: $NULL}}}, want: passes, server: refuses spec.updateStrategy}
      - {to: {spec: {updateStrategy: {rollingUpdate: {partition: 1}}}}, want: passes}
      - from: {spec: {updateStrategy: {rollingUpdate: {partition: 1}}}}
        to: {spec: {updateStrategy: {type: OnDelete, rollingUpdate: null}}}
        want: passes
      - to: {spec: {revisionHistoryLimit: 3, ordinals: {start: 1}, persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}}
        want: passes

  - object:
      apiVersion: batch/v1
      kind: Job
      spec:
        managedBy: example.com/nobody
        template: {spec: {restartPolicy: Never, containers: [{name: c, image: "app:1"}]}}
    replacing: refuses spec.selector
    cases:
      - {want: passes, same: all}
      - {to: {spec: {template: {spec: {containers: [{name: c, image: "app:2"}]}}}}, want: refuses spec.template}
      - {to: {spec: {template: {metadata: {annotations: {a: b}}}}}, want: refuses spec.template}
      - {to: {spec: {template: {spec: {serviceAccountName: default}}}}, want: refuses spec.template}
      - from: {spec: {template: {spec: {containers: [{name: c, image: "app:1", env: [{name: A}, {name: B}]}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", env: [{name: B}, {name: A}]}]}}}}
        want: refuses spec.template
      - {to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", securityContext: {}}]}}}}, want: refuses spec.template}
      - to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", imagePullPolicy: IfNotPresent, env: []}], dnsPolicy: ClusterFirst}}}}
        want: passes
        same: all
      - from: {spec: {template: {spec: {containers: [{name: c, image: "host:5000/app", imagePullPolicy: Always}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "host:5000/app"}]}}}}
        want: passes
        same: all
      - from: {spec: {template: {spec: {containers: [{name: c, image: "app:1", imagePullPolicy: Always}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1"}]}}}}
        want: refuses spec.template
        unshown: true
      - from: {spec: {template: {spec: {containers: [{name: c, image: "app:1", resources: {limits: {memory: 1Gi}}}]}}}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", resources: {limits: {memory: 1073741824}}}]}}}}
        want: passes
      - from: {spec: {template: {spec: {serviceAccountName: robot}}}}
        to: {spec: {template: {spec: {serviceAccountName: null}}}}
        want: keeps spec.template.spec.serviceAccountName
        replace: refuses spec.template, refuses spec.selector
        same: client server
        unshown: true
      - from: {spec: {template: {metadata: {creationTimestamp: $NULL}}}}
        to: {spec: {template: {metadata: null}}}
        want: refuses spec.template
        replace: refuses spec.selector
        same: replace
      - {to: {spec: {completions: 2}}, want: refuses spec.completions}
      - {to: {spec: {completions: 1, parallelism: 1, completionMode: NonIndexed, backoffLimit: 6, suspend: false}}, want: passes, same: all}
      - from: {spec: {completions: 1}}
        to: {spec: {completions: null}}
        want: refuses spec.completions
        replace: refuses spec.selector
        same: replace
      - {from: {spec: {parallelism: 2}}, to: {spec: {parallelism: null}}, want: refuses spec.completions, same: replace}
      - {from: {spec: {completions: 2}}, to: {spec: {completionMode: Indexed}}, want: refuses spec.completionMode}
      - from: {spec: {completionMode: Indexed, completions: 2, parallelism: 2}}
        to: {spec: {completions: 3, parallelism: 3}}
        want: passes
      - from: {spec: {completionMode: Indexed, completions: 2, parallelism: 2}}
        to: {spec: {completions: 3}}
        want: refuses spec.completions
      - from: {spec: {completionMode: Indexed, completions: 2, parallelism: 2}}
        to: {spec: {successPolicy: {rules: [{succeededCount: 1}]}}}
        want: refuses spec.successPolicy
      - from: {spec: {completionMode: Indexed, completions: 2, parallelism: 2, backoffLimitPerIndex: 1}}
        to: {spec: {backoffLimitPerIndex: 2}}
        want: refuses spec.backoffLimitPerIndex
      - from: {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
        to: {spec: {podFailurePolicy: {rules: [{action: FailJob, onPodConditions: [{type: DisruptionTarget}]}]}}}
        want: refuses spec.podFailurePolicy
      - from: {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
        to: {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}}}
        want: passes
        same: all
      - {to: {spec: {managedBy: example.com/other}}, want: refuses spec.managedBy}
      - to: {spec: {parallelism: 2, completions: 1, backoffLimit: 1, activeDeadlineSeconds: 60, ttlSecondsAfterFinished: 60, suspend: true}}
        want: passes
      - from: {spec: {suspend: true}}
        to: {spec: {suspend: false, template: {metadata: {annotations: {a: b}}, spec: {nodeSelector: {a: b}, tolerations: [{key: a}]}}}}
        want: passes
      - from: {spec: {suspend: true}}
        to: {spec: {template: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}}}}}}
        want: passes
      - from: {spec: {suspend: true}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:2"}]}}}}
        want: refuses spec.template
      - from: {spec: {suspend: true}}
        to: {spec: {template: {spec: {containers: [{name: c, image: "app:1", resources: {limits: {cpu: "1"}}}]}}}}
        want: may refuse spec.template
      - {to: {spec: {suspend: true, template: {spec: {nodeSelector: {a: b}}}}}, want: refuses spec.template}
      - from: {spec: {manualSelector: true, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a, tier: b}}}}}
        want: passes
        replace: passes
        same: all
      - from: {spec: {manualSelector: true, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a, tier: b}}}}}
        to: {spec: {selector: {matchLabels: {tier: b}}}}
        want: refuses spec.selector
        replace: refuses spec.selector

  - object:
      apiVersion: v1
      kind: Pod
      spec: {serviceAccountName: default, containers: [{name: c, command: [run], image: "app:1"}]}
    replacing: refuses spec.nodeName
    cases:
      - {want: passes, same: all}
      - to: {spec: {containers: [{name: c, image: "app:1", command: [run], env: [{name: A}]}]}}
        want: refuses spec.containers
        replace: refuses spec.nodeName
      - from: {spec: {containers: [{name: c, image: "app:1", command: [run], resources: {limits: {cpu: "1"}}}]}}
        to: {spec: {containers: [{name: c, image: "app:1", command: [run], resources: {limits: {cpu: "2"}}}]}}
        want: refuses spec.containers
        replace: refuses spec.nodeName
      - from: {spec: {containers: [{name: c, image: "app:1", command: [run], resources: {limits: {cpu: "1"}}}]}}
        to: {spec: {containers: [{name: c, image: "app:1", command: [run], resources: {limits: {cpu: "1"}, requests: {cpu: "1"}}}]}}
        want: passes
        same: all
      - {to: {spec: {restartPolicy: Never}}, want: refuses spec.restartPolicy, replace: refuses spec.nodeName}
      - {to: {spec: {containers: [{name: c, command: [run], image: "app:latest"}]}}, want: passes}
      - from: {spec: {initContainers: [{name: i, image: "app:1"}]}}
        to: {spec: {initContainers: [{name: i, image: "app:2"}]}}
        want: passes
      - {from: {spec: {tolerations: [{key: a}]}}, to: {spec: {tolerations: [{key: a}, {key: b}]}}, want: passes}
      - from: {spec: {tolerations: [{key: a}]}}
        to: {spec: {tolerations: [{key: b}]}}
        want: refuses spec.tolerations
        replace: refuses spec.nodeName
      - {to: {spec: {activeDeadlineSeconds: 600}}, want: passes}
      - {from: {spec: {activeDeadlineSeconds: 600}}, to: {spec: {activeDeadlineSeconds: 500}}, want: passes}
      - from: {spec: {activeDeadlineSeconds: 600}}
        to: {spec: {activeDeadlineSeconds: 700}}
        want: refuses spec.activeDeadlineSeconds
        replace: refuses spec.nodeName
      - from: {spec: {activeDeadlineSeconds: 600}}
        to: {spec: {activeDeadlineSeconds: null}}
        want: refuses spec.activeDeadlineSeconds
        same: replace
        replace: refuses spec.nodeName
      - {to: {spec: {nodeName: other}}, want: may refuse spec.nodeName, unshown: true, replace: refuses spec.nodeName}

  - object: {apiVersion: v1, kind: Service, spec: {selector: {app: a}, ports: [{name: web, port: 80}]}}
    cases:
      - {to: {spec: {clusterIP: None}}, want: refuses spec.clusterIP}
      - {to: {spec: {clusterIP: $IP}}, want: may refuse spec.clusterIP}
      - {from: {spec: {clusterIP: $IP}}, to: {spec: {clusterIP: 10.0.0.9}}, want: refuses spec.clusterIP}
      - {from: {spec: {clusterIP: None}}, to: {spec: {clusterIP: 10.0.0.9}}, want: refuses spec.clusterIP}
      - {from: {spec: {clusterIP: $IP}}, to: {spec: {clusterIP: null}}, want: passes, same: server replace}
      - {from: {spec: {clusterIP: None}}, to: {spec: {clusterIP: null}}, want: keeps spec.clusterIP, same: server replace}
      - {to: {spec: {clusterIP: ""}}, want: passes, same: all}
      - {from: {spec: {clusterIP: None}}, to: {spec: {clusterIP: null, type: NodePort}}, want: refuses spec.type}
      - {from: {spec: {clusterIP: None}}, to: {spec: {clusterIP: null, type: LoadBalancer}}, want: refuses spec.type}
      - {from: {spec: {clusterIP: None}}, to: {spec: {clusterIP: null, type: ExternalName, externalName: example.com}}, want: passes}
      - from: {spec: {type: ExternalName, externalName: example.com}}
        to: {spec: {type: null, externalName: null, clusterIP: None}}
        want: passes
      - {to: {spec: {type: NodePort}}, want: passes}
      - {from: {spec: {type: LoadBalancer}}, to: {spec: {type: ClusterIP}}, want: passes}
      - from: {spec: {ports: [{name: web, port: 80, targetPort: 81}]}}
        to: {spec: {ports: [{name: web, port: 80}]}}
        want: passes
        same: server replace
      - {to: {spec: {selector: {app: b}, ports: [{name: web, port: 81}]}}, want: passes}
      - to: {spec: {type: ClusterIP, sessionAffinity: None, ipFamilyPolicy: SingleStack, ports: [{name: web, port: 80, targetPort: 80, protocol: TCP}]}}
        want: passes
        same: all
      - from: {spec: {type: NodePort, ports: [{name: web, port: 80, nodePort: $PORT}]}}
        to: {spec: {ports: [{name: web, port: 80, nodePort: $OTHER_PORT}]}}
        want: passes
      - from: {spec: {type: NodePort, ports: [{name: web, port: 80, nodePort: $PORT}]}}
        to: {spec: {ports: [{name: web, port: 80}]}}
        want: passes
        same: server replace
      - from: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: $PORT}}
        to: {spec: {healthCheckNodePort: $OTHER_PORT}}
        want: refuses spec.healthCheckNodePort
      - from: {spec: {type: LoadBalancer, externalTrafficPolicy: Local}}
        to: {spec: {healthCheckNodePort: $OTHER_PORT}}
        want: may refuse spec.healthCheckNodePort
      - from: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: $PORT}}
        to: {spec: {healthCheckNodePort: null}}
        want: passes
        same: server replace
      - {from: {spec: {type: LoadBalancer}}, to: {spec: {externalTrafficPolicy: Local, healthCheckNodePort: $PORT}}, want: passes}
      - from: {spec: {type: LoadBalancer, loadBalancerClass: example.com/a}}
        to: {spec: {loadBalancerClass: example.com/b}}
        want: refuses spec.loadBalancerClass
      - from: {spec: {type: LoadBalancer, loadBalancerClass: example.com/a}}
        to: {spec: {loadBalancerClass: null}}
        want: refuses spec.loadBalancerClass
        unshown: true
      - {from: {spec: {type: LoadBalancer}}, to: {spec: {loadBalancerClass: example.com/a}}, want: may refuse spec.loadBalancerClass}
      - {to: {spec: {type: LoadBalancer, loadBalancerClass: example.com/a}}, want: passes}
      - from: {spec: {type: LoadBalancer, loadBalancerClass: example.com/a}}
        to: {spec: {type: ClusterIP, loadBalancerClass: null}}
        want: passes
      - {from: {spec: {ipFamilies: [IPv4]}}, to: {spec: {ipFamilies: [IPv6]}}, want: refuses spec.ipFamilies, invalid: true}

  - object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec: {storageClassName: elastic, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
    cases:
      - {want: passes, same: all}
      - {from: {spec: {volumeName: null}}, want: passes, replace: refuses spec.volumeName, same: all}
      - {to: {spec: {storageClassName: rigid}}, want: refuses spec.storageClassName}
      - {to: {spec: {storageClassName: ""}}, want: refuses spec.storageClassName}
      - {to: {spec: {storageClassName: null}}, want: refuses spec.storageClassName, unshown: true}
      - from: {spec: {storageClassName: null}}
        to: {spec: {storageClassName: rigid}}
        want: may refuse spec.storageClassName
        live: {spec: {storageClassName: elastic}}
      - from: {spec: {storageClassName: null}}
        to: {spec: {storageClassName: elastic}}
        want: may refuse spec.storageClassName
        live: {spec: {storageClassName: elastic}}
        lucky: true
      - from: {spec: {storageClassName: null}}
        to: {spec: {storageClassName: elastic}}
        want: may refuse spec.storageClassName
        lucky: true
      - from: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: elastic}}, spec: {storageClassName: null}}
        to: {spec: {storageClassName: elastic}}
        want: passes
      - {to: {spec: {volumeName: other}}, want: refuses spec.volumeName}
      - {to: {spec: {volumeName: null}}, want: refuses spec.volumeName, unshown: true}
      - {from: {spec: {volumeName: null}}, to: {spec: {volumeName: other}}, want: may refuse spec.volumeName}
      - {from: {spec: {volumeName: null}}, to: {spec: {volumeName: disk}}, want: may refuse spec.volumeName, lucky: true}
      - {to: {spec: {accessModes: [ReadWriteMany]}}, want: refuses spec.accessModes}
      - {to: {spec: {volumeMode: Block}}, want: refuses spec.volumeMode}
      - {to: {spec: {volumeMode: Filesystem}}, want: passes, same: all}
      - {to: {spec: {selector: {matchLabels: {a: b}}}}, want: refuses spec.selector}
      - {to: {spec: {dataSource: {kind: PersistentVolumeClaim, name: a}}}, want: refuses spec.dataSource}
      - from: {spec: {dataSource: {kind: PersistentVolumeClaim, name: a}}}
        to: {spec: {dataSource: {name: b}}}
        want: refuses spec.dataSource
      - from: {spec: {dataSource: {kind: PersistentVolumeClaim, name: a}}}
        to: {spec: {dataSource: null}}
        want: keeps spec.dataSource
        replace: refuses spec.dataSource
        same: server
        unshown: true
      - from: {spec: {dataSourceRef: {kind: PersistentVolumeClaim, name: a}}}
        to: {spec: {dataSourceRef: null}}
        want: keeps spec.dataSourceRef
        replace: refuses spec.dataSourceRef
        same: server
        unshown: true
      - {to: {spec: {resources: {requests: {storage: 1Gi}}}}, want: refuses spec.resources.requests.storage}
      - {to: {spec: {resources: {requests: {storage: 3Gi}}}}, want: passes}
      - from: {spec: {storageClassName: rigid}}
        to: {spec: {resources: {requests: {storage: 3Gi}}}}
        want: refuses spec.resources.requests.storage
      - {from: {spec: {storageClassName: rigid}}, to: {spec: {resources: {requests: {storage: 2048Mi}}}}, want: passes, same: all}
      - {to: {spec: {volumeAttributesClassName: fast}}, want: passes}

  - object:
      apiVersion: v1
      kind: PersistentVolume
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: a}}
    cases:
      - {to: {spec: {csi: {volumeHandle: b}}}, want: refuses spec.csi}
      - {from: {spec: {csi: null, nfs: {server: a, path: /a}}}, to: {spec: {nfs: {path: /b}}}, want: refuses spec.nfs}
      - {from: {spec: {csi: null, hostPath: {path: /a}}}, to: {spec: {hostPath: {path: /b}}}, want: refuses spec.hostPath}
      - {from: {spec: {csi: null, hostPath: {path: /a}}}, to: {spec: {hostPath: {type: ""}}}, want: passes, same: all}
      - {to: {spec: {volumeMode: Block}}, want: refuses spec.volumeMode}
      - to: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
        want: passes
      - from: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
        to: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [b]}]}]}}}}
        want: refuses spec.nodeAffinity
      - to: {spec: {capacity: {storage: 2Gi}, accessModes: [ReadWriteMany], storageClassName: rigid, persistentVolumeReclaimPolicy: Delete}}
        want: passes
      - {to: {spec: {claimRef: {namespace: a, name: b}, mountOptions: [ro]}}, want: passes}
      - {to: {spec: {csi: {controllerExpandSecretRef: {namespace: a, name: a}}}}, want: passes}
      - from: {spec: {csi: {controllerExpandSecretRef: {namespace: a, name: a}}}}
        to: {spec: {csi: {controllerExpandSecretRef: {namespace: a, name: b}}}}
        want: refuses spec.csi

  - object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/a}
    cases:
      - {to: {provisioner: example.com/b}, want: refuses provisioner}
      - {to: {parameters: {a: b}}, want: refuses parameters}
      - {from: {parameters: {a: b}}, to: {parameters: null}, want: refuses parameters, unshown: true}
      - {to: {parameters: {}}, want: refuses parameters, unshown: true}
      - {from: {parameters: {}}, want: refuses parameters, same: all}
      - {from: {parameters: {}}, to: {parameters: null}, want: passes, same: all}
      - {to: {reclaimPolicy: Retain}, want: refuses reclaimPolicy}
      - {to: {volumeBindingMode: WaitForFirstConsumer}, want: refuses volumeBindingMode}
      - {to: {reclaimPolicy: Delete, volumeBindingMode: Immediate}, want: passes, same: all}
      - to: {allowVolumeExpansion: true, mountOptions: [ro], allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]}
        want: passes

  - object: {apiVersion: v1, kind: Secret, stringData: {a: one, b: two}}
    cases:
      - {to: {type: example.com/other}, want: refuses type}
      - {to: {type: Opaque}, want: passes, same: all}
      - {from: {type: example.com/other}, to: {type: null}, want: refuses type, unshown: true}
      - {to: {stringData: {a: new}}, want: passes}
      - {to: {stringData: {a: null}, data: {a: b25l}}, want: passes, same: all}
      - {from: {immutable: true}, to: {stringData: {a: new}}, want: refuses data}
      - {from: {immutable: true}, to: {immutable: false}, want: refuses immutable}
      - {from: {immutable: true}, to: {immutable: null}, want: refuses immutable, unshown: true}
      - {from: {immutable: true}, to: {metadata: {labels: {a: b}}}, want: passes}
      - {to: {immutable: true, stringData: {a: new}}, want: passes}
      - {from: {immutable: true, stringData: null}, to: {data: {}}, want: refuses data, unshown: true}
      - {from: {immutable: true}, to: {data: {}}, want: passes, same: all}
      - {to: {stringData: {b: null}}, want: keeps data.b, replace: passes, same: server replace}
      # The two steps of the cure.
      - {to: {stringData: {b: null}, data: {b: ""}}, want: passes}
      - {from: {stringData: {b: null}, data: {b: ""}}, to: {data: null}, want: passes, gone: data.b, same: replace}

  - object: {apiVersion: v1, kind: ConfigMap, data: {a: one}}
    cases:
      - {to: {data: {a: new}, immutable: true}, want: passes}
      - {from: {immutable: true}, to: {data: {a: new}}, want: refuses data}
      - {from: {immutable: true}, to: {binaryData: {b: b25l}}, want: refuses binaryData}
      - {from: {immutable: true}, to: {immutable: false}, want: refuses immutable}
      - {from: {immutable: true}, to: {metadata: {annotations: {a: b}}}, want: passes}
      - {from: {immutable: true}, to: {binaryData: {}}, want: refuses binaryData, unshown: true}
      - {from: {immutable: true, binaryData: {}}, want: refuses binaryData, same: all}
      - {from: {immutable: true, data: null}, to: {data: {}}, want: passes, same: all}

  - object:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      roleRef: {kind: ClusterRole, name: a}
      subjects: [{kind: User, name: a}]
    cases:
      - {to: {roleRef: {name: b}}, want: refuses roleRef}
      - {to: {subjects: [{kind: User, name: b}]}, want: passes}
      - to: {roleRef: {apiGroup: rbac.authorization.k8s.io}, subjects: [{kind: User, name: a, apiGroup: rbac.authorization.k8s.io}]}
        want: passes
        same: all

  - object:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      roleRef: {kind: ClusterRole, name: a}
      subjects: [{kind: User, name: a}]
    cases:
      - {to: {roleRef: {name: b}}, want: refuses roleRef}
      - {to: {subjects: [{kind: User, name: b}]}, want: passes}
      - to: {roleRef: {apiGroup: rbac.authorization.k8s.io}, subjects: [{kind: User, name: a, apiGroup: rbac.authorization.k8s.io}]}
        want: passes
        same: all

  - object:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: things.$NAME.example.com}
      spec:
        group: $NAME.example.com
        scope: Namespaced
        names: {kind: Thing, plural: things}
        versions: [{name: v1, served: true, storage: true, schema: &any {openAPIV3Schema: {type: object}}}]
    cases:
      - {to: {spec: {scope: Cluster}}, want: refuses spec.scope}
      - {to: {spec: {names: {kind: Other}}}, want: refuses spec.names.kind}
      - {to: {spec: {names: {plural: others}}}, want: refuses spec.names.plural, invalid: true}
      - {to: {spec: {versions: [{name: v2, served: true, storage: true, schema: *any}]}}, want: refuses spec.versions}
      - to: {spec: {versions: [{name: v1, served: false, storage: false, schema: *any}, {name: v2, served: true, storage: true, schema: *any}]}}
        want: passes
      - to: {spec: {names: {shortNames: [th], singular: item}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: a}}}]}}
        want: passes
      - {to: {spec: {names: {singular: thing, listKind: ThingList}, conversion: {strategy: None}}}, want: passes, same: all}

  - object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}
    cases:
      - {to: {value: 2}, want: refuses value}
      - {to: {preemptionPolicy: Never}, want: refuses preemptionPolicy}
      - {to: {description: a, preemptionPolicy: PreemptLowerPriority}, want: passes}

  - object: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/a}}
    cases:
      - {to: {spec: {controller: example.com/b}}, want: refuses spec.controller}
      - {to: {spec: {parameters: {kind: A, name: a}}}, want: passes}

  - object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {}}
    cases:
      - {to: {spec: {attachRequired: false}}, want: refuses spec.attachRequired}
      - {to: {spec: {volumeLifecycleModes: [Ephemeral]}}, want: refuses spec.volumeLifecycleModes}
      - {to: {spec: {attachRequired: true, volumeLifecycleModes: [Persistent]}}, want: passes, same: all}
      - {to: {spec: {podInfoOnMount: true, fsGroupPolicy: File, storageCapacity: true, tokenRequests: [{audience: a}]}}, want: passes}

  - object: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a}
    cases:
      - {to: {handler: b}, want: refuses handler}
      - {to: {overhead: {podFixed: {cpu: 1}}, scheduling: {nodeSelector: {a: b}}}, want: passes}

  - object: {apiVersion: v1, kind: ResourceQuota, spec: {hard: {pods: "1"}, scopes: [BestEffort, Terminating]}}
    cases:
      - {to: {spec: {scopes: [BestEffort]}}, want: refuses spec.scopes}
      - {to: {spec: {scopes: [Terminating, BestEffort]}}, want: passes}
      - {to: {spec: {hard: {pods: 2}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}}}, want: passes}

  - object:
      apiVersion: batch/v1
      kind: CronJob
      spec:
        schedule: 0 0 30 2 *
        jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: "app:1"}]}}}}
    cases:
      - {to: {spec: {jobTemplate: {spec: {completions: 2, template: {spec: {containers: [{name: c, image: "app:2"}]}}}}}}, want: passes}
      - {to: {spec: {concurrencyPolicy: Allow, suspend: false, failedJobsHistoryLimit: 1}}, want: passes, same: all}
      - {to: {spec: {jobTemplate: {spec: {backoffLimit: 6}}}}, want: passes}
      - from: {spec: {jobTemplate: {spec: {template: {spec: {serviceAccountName: robot}}}}}}
        to: {spec: {jobTemplate: {spec: {template: {spec: {serviceAccountName: null}}}}}}
        want: keeps spec.jobTemplate.spec.template.spec.serviceAccountName
        replace: passes
        same: all

  - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {minAvailable: 1, selector: {matchLabels: {app: a}}}}
    cases:
      - {to: {spec: {selector: {matchLabels: {app: b}}}}, want: passes}

  - object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}}}
    cases:
      - {to: {spec: {podSelector: {matchLabels: {app: a}}}}, want: passes}
      - {to: {spec: {egress: [{ports: [{port: 53}]}]}}, want: keeps spec.policyTypes, replace: passes}
      - from: {spec: {egress: [{ports: [{port: 53}]}]}}
        to: {spec: {egress: null}}
        want: keeps spec.policyTypes
        replace: passes
        same: replace
      - {to: {spec: {egress: [{ports: [{port: 53}]}], policyTypes: [Ingress, Egress]}}, want: passes}
      - from: {spec: {egress: [{ports: [{port: 53}]}]}}
        to: {spec: {egress: null, policyTypes: [Ingress]}}
        want: passes
        gone: spec.policyTypes.1
      - {from: {spec: {egress: [{ports: [{port: 53, protocol: UDP}]}]}}, to: {spec: {egress: [{ports: [{port: 53}]}]}}, want: passes}
      - {from: {spec: {policyTypes: [Ingress]}}, to: {spec: {policyTypes: null}}, want: passes, same: all}
      - from: {spec: {egress: [{ports: [{port: 53}]}]}}
        to: {spec: {egress: [{ports: [{port: 53, protocol: TCP}]}]}}
        want: passes
        same: all

  - object: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {ingressClassName: a, rules: [{host: example.com}]}}
    cases:
      - {to: {spec: {ingressClassName: b}}, want: passes}

  - object: {apiVersion: example.com/v1, kind: Database, spec: {size: 2, users: [{name: a}]}}
    cases:
      - {to: {spec: {note: a, size: 3, zone: a}}, want: passes}
      - {to: {spec: {size: 1}}, want: refuses spec.size}
      - {to: {spec: {engine: mysql}}, want: refuses spec.engine}
      - {to: {spec: {engine: postgres}}, want: passes, same: all}
      - {from: {spec: {engine: postgres}}, to: {spec: {engine: null}}, want: passes, same: server replace}
      - {from: {spec: {engine: mysql}}, to: {spec: {engine: null}}, want: refuses spec.engine, unshown: true}
      - {from: {spec: {zone: a}}, to: {spec: {zone: b}}, want: refuses spec.zone}
      - {from: {spec: {zone: a}}, to: {spec: {zone: null}}, want: refuses, unshown: true}
      - {to: {spec: {users: [{name: b, role: owner}, {name: a}]}}, want: passes}
      - {to: {spec: {users: [{name: b}, {name: a, role: owner}]}}, want: refuses spec.users.1.role}
      - {to: {spec: {users: [{name: a, role: reader}]}}, want: passes, same: all}
      - {from: {spec: {note: a}}, to: {spec: {note: null}}, want: passes, gone: spec.note, same: replace}
