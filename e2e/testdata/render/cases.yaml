# The spec of each Application, by its name. Argo CD must fail on a name that starts with "fails-",
# and give nothing for one that starts with "nothing-".
# A name has "helm" if Helm runs, "remote" if it needs the network once, and "url" if it always does.

directory: {source: {repoURL: GIT/platform, path: plain}}
directory-recurse: {source: {repoURL: GIT/platform, path: plain, directory: {recurse: true}}}
directory-include: {source: {repoURL: GIT/platform, path: plain, directory: {recurse: true, include: "{deep/*,*.json}"}}}
directory-exclude: {source: {repoURL: GIT/platform, path: ./plain/, directory: {recurse: true, include: "*.yaml", exclude: "*hidden*"}}}
nothing-in-a-linked-directory: {source: {repoURL: GIT/platform, path: linked}}
directory-under-a-link: {source: {repoURL: GIT/platform, path: linked/er}}
directory-of-a-kustomization: {source: {repoURL: GIT/platform, path: base, directory: {include: web.yaml}}}
empty-settings-decide-nothing: {source: {repoURL: GIT/platform, path: base, directory: {recurse: false, jsonnet: {}}, helm: {}}}
fails-missing-path: {source: {repoURL: GIT/platform, path: nowhere}}
fails-path-is-a-file: {source: {repoURL: GIT/platform, path: base/web.yaml}}
fails-path-leaves: {source: {repoURL: GIT/platform, path: ../other}}
fails-absolute-path: {source: {repoURL: GIT/platform, path: /plain}}
fails-bad-yaml: {source: {repoURL: GIT/platform, path: broken, directory: {include: bad.yaml}}}
fails-second-document-without-kind: {source: {repoURL: GIT/platform, path: broken, directory: {include: second.yaml}}}
fails-json-without-kind: {source: {repoURL: GIT/platform, path: broken, directory: {include: config.json}}}
fails-two-tools: {source: {repoURL: GIT/platform, path: base, directory: {recurse: true}, kustomize: {namePrefix: a-}}}
fails-link-out-of-another-repository: {source: {repoURL: GIT/escaping, path: fine}}

revision-tag: {source: {repoURL: GIT/platform, path: pinned, targetRevision: v1.1.0}}
revision-branch: {source: {repoURL: GIT/platform, path: pinned, targetRevision: stable}}
revision-main: {source: {repoURL: GIT/platform, path: pinned, targetRevision: main}}
revision-commit: {source: {repoURL: GIT/platform, path: pinned, targetRevision: "PLATFORM_COMMIT"}}
revision-short: {source: {repoURL: GIT/platform, path: pinned, targetRevision: "PLATFORM_SHORT"}}
revision-range: {source: {repoURL: GIT/platform, path: pinned, targetRevision: 1.x}}
revision-keeps-export-ignore: {source: {repoURL: GIT/platform, path: plain, targetRevision: v1.0.0}}
remote-head: {source: {repoURL: GIT/other, path: pinned}}
remote-tag: {source: {repoURL: GIT/other, path: pinned, targetRevision: v2.0.0}}
remote-branch: {source: {repoURL: GIT/other, path: pinned, targetRevision: stable}}
remote-commit: {source: {repoURL: GIT/other, path: pinned, targetRevision: "OTHER_COMMIT"}}
remote-short: {source: {repoURL: GIT/other, path: pinned, targetRevision: "OTHER_SHORT"}}
remote-range: {source: {repoURL: GIT/other, path: pinned, targetRevision: "<2.0.0"}}
fails-missing-revision: {source: {repoURL: GIT/other, path: pinned, targetRevision: nowhere}}

helm: {source: {repoURL: GIT/platform, path: charts/shop}}
helm-release:
  source:
    repoURL: GIT/platform
    path: charts/shop
    helm: {releaseName: other, namespace: elsewhere, kubeVersion: v1.30.2-eks-1, apiVersions: [a.com/v1], skipCrds: true, skipTests: true}
helm-every-value:
  source:
    repoURL: GIT/platform
    path: charts/shop
    helm:
      valueFiles: [../../values/a.yaml, /values/b.yaml, "/values/$ARGOCD_APP_NAMESPACE.yaml", missing.yaml]
      ignoreMissingValueFiles: true
      values: "{c: inline, d: inline, e: inline}"
      parameters:
        - {name: d, value: "1", forceString: true}
        - {name: d, value: set}
        - {name: e, value: first}
        - {name: e, value: "1"}
        - {name: commas, value: 'a,b\,c'}
        - {name: list, value: "{x,z}"}
        - {name: "deep.items[1].name", value: "$ARGOCD_APP_NAME $${x} ${UNKNOWN}$ARGOCD_APP_REVISION_SHORT $ARGOCD_APP_SOURCE_PATH"}
      fileParameters: [{name: file, path: ../../values/a.yaml}]
helm-values-object:
  source:
    repoURL: GIT/platform
    path: charts/shop
    helm: {values: "a: lost", valuesObject: {b: {c: [1, 2.5, "on"]}, kept: null, id: 1234567}}
helm-value-globs:
  source: {repoURL: GIT/platform, path: charts/shop, helm: {valueFiles: ["/values/**/*.yaml", /values/a.yaml]}}
helm-value-url: {source: {repoURL: GIT/platform, path: charts/shop, helm: {valueFiles: [WEB/values.yaml]}}}
helm-source-file: {source: {repoURL: GIT/platform, path: charts/overridden, helm: {parameters: [{name: lost, value: "1"}], releaseName: kept}}}
helm-source-file-by-name: {source: {repoURL: GIT/platform, path: charts/overridden}}
helm-skips-schema: {source: {repoURL: GIT/platform, path: charts/shop, helm: {values: "replicas: many", skipSchemaValidation: true}}}
helm-schema-on-the-web: {source: {repoURL: GIT/platform, path: charts/checked}}
helm-local-dependency: {source: {repoURL: GIT/platform, path: charts/umbrella}}
helm-vendored-dependency: {source: {repoURL: GIT/platform, path: charts/vendoring}}
helm-remote-dependencies: {source: {repoURL: GIT/platform, path: charts/fetching}}
helm-remote-locked: {source: {repoURL: GIT/platform, path: charts/locked}}
helm-remote-chart: {source: {repoURL: WEB/charts, chart: remote, targetRevision: 1.0.0, helm: {valueFiles: [more.yaml]}}}
helm-remote-range: {source: {repoURL: WEB/charts/, chart: remote, targetRevision: 1.*}}
helm-remote-oci: {source: {repoURL: REGISTRY/charts, chart: remote, targetRevision: 1.1.0}}
helm-remote-oci-artifact: {source: {repoURL: "oci://REGISTRY/charts/remote", path: ., targetRevision: 2.0.0}}
helm-remote-ref:
  sources:
    - {repoURL: WEB/charts, chart: remote, targetRevision: 2.0.0, helm: {valueFiles: [$own/values/a.yaml, $other/values.yaml]}}
    - {repoURL: GIT/platform, ref: own, path: plain}
    - {repoURL: GIT/other, ref: other, targetRevision: v1.0.0}
fails-helm-missing-value-file: {source: {repoURL: GIT/platform, path: charts/shop, helm: {valueFiles: [missing.yaml]}}}
fails-helm-value-file-leaves: {source: {repoURL: GIT/platform, path: charts/shop, helm: {valueFiles: [../../../other/values.yaml]}}}
fails-helm-bad-value-file: {source: {repoURL: GIT/platform, path: charts/shop, helm: {valueFiles: [/broken/bad.yaml]}}}
fails-helm-template: {source: {repoURL: GIT/platform, path: charts/shop, helm: {values: "refuse: true"}}}
fails-helm-schema: {source: {repoURL: GIT/platform, path: charts/shop, helm: {values: "replicas: many"}}}
fails-helm-release-name: {source: {repoURL: GIT/platform, path: charts/shop, helm: {releaseName: --help}}}
fails-helm-stale-lock: {source: {repoURL: GIT/platform, path: charts/stale}}
fails-helm-missing-version: {source: {repoURL: WEB/charts, chart: remote, targetRevision: 9.0.0}}
fails-helm-unknown-ref: {sources: [{repoURL: GIT/platform, path: charts/shop, helm: {valueFiles: [$nobody/a.yaml]}}]}
fails-helm-ref-to-another-commit:
  sources:
    - {repoURL: GIT/platform, path: charts/shop, helm: {valueFiles: [$old/values/a.yaml]}}
    - {repoURL: GIT/platform, ref: old, targetRevision: v1.0.0}

kustomize: {source: {repoURL: GIT/platform, path: overlays/prod}}
kustomize-edits:
  source:
    repoURL: GIT/platform
    path: overlays/prod
    kustomize:
      namePrefix: -new-
      nameSuffix: -x
      namespace: edited
      images: ["web:$ARGOCD_APP_NAME"]
      replicas: [{name: web, count: "7"}]
      commonLabels: {team: $ARGOCD_APP_NAMESPACE, tier: "1"}
      commonAnnotations: {url: "https://example.com/$ARGOCD_APP_NAME"}
      patches:
        - {target: {kind: Deployment}, patch: '- {op: add, path: /spec/paused, value: true}'}
        - {path: optional.yaml}
      components: [../../components/extra, ../../components/absent]
      ignoreMissingComponents: true
kustomize-label-switches:
  source:
    repoURL: GIT/platform
    path: overlays/prod
    kustomize:
      commonLabels: {team: a}
      labelWithoutSelector: true
      labelIncludeTemplates: true
      commonAnnotations: {owner: $ARGOCD_APP_NAME}
      commonAnnotationsEnvsubst: true
      forceCommonAnnotations: true
kustomize-every-file: {source: {repoURL: GIT/platform, path: overlays/files}}
kustomize-remote-base: {source: {repoURL: GIT/platform, path: overlays/remote}}
kustomize-url: {source: {repoURL: GIT/platform, path: overlays/url}}
kustomize-helm-local: {source: {repoURL: GIT/platform, path: overlays/local-chart}}
kustomize-helm-remote: {source: {repoURL: GIT/platform, path: overlays/remote-chart, kustomize: {kubeVersion: 1.31.0}}}
kustomize-helm-remote-generator: {source: {repoURL: GIT/platform, path: overlays/generator}}
fails-kustomize-annotation-exists: {source: {repoURL: GIT/platform, path: overlays/prod, kustomize: {commonAnnotations: {owner: b}}}}
fails-kustomize-missing-component: {source: {repoURL: GIT/platform, path: base, kustomize: {components: [../components/absent]}}}
fails-kustomize-missing-resource: {source: {repoURL: GIT/platform, path: overlays/incomplete}}
fails-kustomize-patch-matches-nothing: {source: {repoURL: GIT/platform, path: overlays/stray}}

sources-last-wins:
  source: {repoURL: GIT/platform, path: nowhere}
  sources: [{repoURL: GIT/platform, path: base}, {repoURL: GIT/platform, path: plain}, {repoURL: GIT/platform, path: base, kustomize: {images: ["web:9"]}}]
