# The spec of each ApplicationSet, by its name. Argo CD must refuse one whose name starts with "fails".

list:
  generators: [&list {list: {elements: [{name: a, values: {x: "1"}}, {name: b}], elementsYaml: "[{name: c}]"}}]
  template: &flat
    metadata: {name: "{{name}}-{{ values.x }}-{{}}", namespace: lost, annotations: {"{{name}}": "{{unknown}}"}}
    spec: {project: default, source: {path: "{{path}} {{path[0]}} {{path.basenameNormalized}} {{path.filenameNormalized}}"}}
an empty element is not filled in:
  generators: [{list: {elements: [{}]}}]
  template: *flat
an empty generator gives nothing:
  generators: [{}, *list]
  template: *flat
finalizers of its own:
  generators: [*list]
  template: {metadata: {name: "{{name}}", finalizers: [own]}, spec: {project: default}}
functions:
  goTemplate: true
  generators: [{list: {elements: [{name: "A very_long name, in words", map: {a: [1, 2]}, text: "{{ .name }}"}]}}]
  template:
    metadata:
      name: "{{ .name | normalize }}"
      annotations:
        slugs: "{{ slugify .name }} {{ slugify 12 .name }} {{ slugify 12 false .name }}"
        yaml: '{{ toYaml .map }} {{ (fromYaml "a: b").a }} {{ fromYamlArray "[1, b]" }}'
        sprig: '{{ dig "map" "b" "none" . }} {{ .name | sha1sum | trunc 7 }} {{ .missing | default "d" }} {{ .missing }}'
        tpl: "{{ tpl .text . }}"
    spec: {project: default}
the generator's template wins:
  goTemplate: true
  generators:
    - list:
        elements: [{name: a}]
        template:
          metadata: {labels: {own: "1"}}
          spec: {project: "", source: {path: own, helm: {valueFiles: [own], valuesObject: {own: 1}}}, syncPolicy: {automated: {prune: true}}}
  template: &rich
    metadata: {name: "{{ .name }}", labels: {base: "1"}}
    spec:
      project: default
      source: {repoURL: base, path: base, helm: {valueFiles: [base], releaseName: base, valuesObject: {base: 1, none: null}}}
      syncPolicy: {automated: {selfHeal: true}, syncOptions: [CreateNamespace=true]}
templatePatch:
  goTemplate: true
  generators: [{list: {elements: [{name: a, files: [one, two], manual: true}, {name: b}]}}]
  template: *rich
  templatePatch: |
    metadata: {labels: {patched: "1"}, finalizers: [more]}
    spec:
      project: lost
      source:
        helm:
          valueFiles: {{ toJson .files }}
      {{- if .manual }}
      syncPolicy: {automated: null, syncOptions: [Replace=true]}
      {{- end }}
a templatePatch that gives nothing:
  goTemplate: true
  generators: [*list]
  template: *rich
  templatePatch: "{{ if .never }}spec: {}{{ end }}"
directories:
  generators: [{git: {repoURL: GIT/fleet, revision: main, directories: [{path: apps/*}, {path: apps/bi*, exclude: true}, {path: "["}]}}]
  template: *flat
files:
  generators: [{git: {repoURL: GIT/fleet, files: [{path: ./envs/**/config.json}, {path: envs/list.yaml}], values: {x: "{{ports.1}} {{none}}"}}}]
  template: *flat
a folder of files:
  generators: [{git: {repoURL: GIT/fleet, files: [{path: envs/prod/}, {path: "*.yaml", exclude: true}]}}]
  template: *flat
clusters:
  goTemplate: true
  generators: [{clusters: {values: {x: '{{ .name }}'}}}]
  template: {metadata: {name: "{{ .nameNormalized }}", annotations: {all: "{{ toJson . }}"}}, spec: {project: "{{ .project }}"}}
a flat list of clusters:
  goTemplate: true
  generators: [{clusters: {flatList: true, selector: {matchLabels: {env: dev}}}}]
  template: {metadata: {name: all, annotations: {all: "{{ toJson . }}"}}, spec: {project: default}}
a matrix fills in its second generator:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - git: {repoURL: GIT/fleet, files: [{path: envs/dev/config.json}]}
          - clusters: {selector: {matchLabels: {env: "{{ .env }}"}}, values: {outer: "{{ .env }}", inner: "{{ .server }}"}}
  template: {metadata: {name: "{{ .name }}", annotations: {all: "{{ toJson . }}"}}, spec: {project: default}}
a list from a file:
  goTemplate: true
  generators:
    - matrix:
        generators:
          - git: {repoURL: GIT/fleet, files: [{path: envs/dev/config.json}]}
          - list: {elements: [], elementsYaml: "{{ range .ports }}- {port: {{ . }}}\n{{ end }}"}
  template: {metadata: {name: "{{ .name }}-{{ .port }}"}, spec: {project: default}}
a merge with a selector for an address:
  generators:
    - merge: {mergeKeys: [name], generators: [{clusters: {}}, {list: {elements: [{name: dev, values.x: merged}, {name: nobody}]}}]}
      selector: {matchExpressions: [{key: server, operator: NotIn, values: ["https://b.example.com"]}]}
  template: *flat

fails on a missing key: {goTemplate: true, goTemplateOptions: [missingkey=error], generators: [*list], template: {metadata: {name: "{{ .a }}"}}}
fails on the wrong form of tag: {goTemplate: true, generators: [*list], template: *flat}
fails on the environment: {goTemplate: true, generators: [*list], template: {metadata: {name: '{{ env "HOME" }}'}}}
fails on a tpl without end: {goTemplate: true, generators: [{list: {elements: [{a: "{{ tpl .a . }}"}]}}], template: {metadata: {name: "{{ tpl .a . }}"}}}
fails on a number in a flat list: {generators: [{list: {elements: [{name: 1}]}}], template: *flat}
fails on a file of text: {generators: [{git: {repoURL: GIT/fleet, files: [{path: broken.yaml}]}}], template: *flat}
fails on a missing revision: {generators: [{git: {repoURL: GIT/fleet, revision: nowhere, files: [{path: a}]}}], template: *flat}
fails on a clash: {generators: [{matrix: {generators: [*list, *list]}}], template: *flat}
fails on three in a matrix: {generators: [{matrix: {generators: [*list, *list, *list]}}], template: *flat}
fails on a repeated key: {generators: [{merge: {mergeKeys: [absent], generators: [*list, *list]}}], template: *flat}
fails on a bad patch: {generators: [*list], template: *flat, templatePatch: "spec: ["}
