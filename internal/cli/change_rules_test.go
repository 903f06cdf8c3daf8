package cli_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/internal/lint/review"
	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
)

// A scenario is a change to the repository that [shop] gives, once before has been laid over that.
type scenario struct {
	before, change files
	// finds is the severity and the rule of the one finding that fails the change, or "" if it passes.
	finds string
	// says are patterns that the text must match.
	says    []string
	saysNot string
	// accept is given to --accept.
	accept string
	// Its advice is to merge first, and then the change; or to make another change instead.
	first, instead files
}

const (
	forced           = "argocd.argoproj.io/sync-options: Force=true"
	replaced         = "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'"
	preSync          = "argocd.argoproj.io/hook: PreSync"
	noPrune          = "argocd.argoproj.io/sync-options: Prune=false"
	noDelete         = "argocd.argoproj.io/sync-options: Delete=false"
	cascades         = "finalizers: [resources-finalizer.argocd.argoproj.io]"
	prunes           = "{automated: {prune: true}}"
	namespace        = "{apiVersion: v1, kind: Namespace, metadata: {name: web}}"
	managesNamespace = "{automated: {prune: true}, syncOptions: [CreateNamespace=true], managedNamespaceMetadata: {labels: {a: b}}}"
	onServer         = "{automated: {prune: true}, syncOptions: [ServerSideApply=true]}"
)

const autoscaler = `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}}`

var mounting = strings.Replace(deployment("a", wave(1)), "containers:", "volumes: [{persistentVolumeClaim: {claimName: data}}], containers:", 1)

const queueCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: queues.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: Queue, plural: queues}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
    zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: a queue stays in its zone}]}}}}}}}]}}`

func queue(zone string) string {
	return "{apiVersion: example.com/v1, kind: Queue, metadata: {name: jobs}, spec: {zone: " + zone + "}}"
}

func service(fields string) string {
	return "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}], " + fields + "}}"
}

// set generates an Application for each folder under teams.
func set(name, policy string) string {
	return `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: ` + name + `}, spec: {syncPolicy: {` + policy + `},
  generators: [{git: {repoURL: "` + gitrepo.URL + `", revision: main, directories: [{path: teams/*}]}}],
  template: {metadata: {name: "{{path.basename}}"}, spec: {project: default, syncPolicy: ` + prunes + `,
    source: {repoURL: "` + gitrepo.URL + `", path: "{{path}}"}, destination: {name: in-cluster, namespace: "{{path.basename}}"}}}}}`
}

func statefulSet(replicas int, whenScaled string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: %d,
  volumeClaimTemplates: [{metadata: {name: data}}], persistentVolumeClaimRetentionPolicy: {whenScaled: %s}}}`, replicas, whenScaled)
}

func cascading(app string) string {
	return strings.Replace(app, "metadata: {", "metadata: {"+cascades+", ", 1)
}

func plugin(metadata string) string {
	return strings.Replace(app("tool", prunes, metadata), "path: tool", "path: tool, plugin: {}", 1)
}

var recursive = strings.Replace(app("web", prunes, ""), "path: web", "path: web, directory: {recurse: true}", 1)

var teams = files{"apps/set.yaml": set("teams", ""), "teams/red/data.yaml": claim("data", ""), "teams/blue/a.yaml": configMap("a", "1")}

var scenarios = map[string]scenario{
	"a new value": {
		change: files{"web/settings.yaml": configMap("settings", "2")},
		says:   []string{`(?m)^web  syncs: updates ConfigMap/web/settings$`, `update: data.value`, `Checked 1 of 1. 1 other is unchanged`},
	},
	"a comment": {
		change: files{"web/settings.yaml": "\ufeff# Why.\r\n" + configMap("settings", "1")},
		says:   []string{`^No Application changes`},
	},
	"a new selector": {
		before: files{"web/web.yaml": deployment("a", ""), "web/old.yaml": configMap("old", "1"), "web/job.yaml": job("1", preSync, "")},
		change: files{"web/web.yaml": deployment("b", ""), "web/old.yaml": "", "web/late.yaml": annotated(configMap("late", "1"), wave(1))},
		finds:  "error refused-update", instead: files{"web/web.yaml": deployment("b", forced)},
		says: []string{
			`web/web.yaml:2:\d+: error: Deployment/web/web changes spec.selector`,
			`it runs Job/web/migrate; prunes ConfigMap/web/old; it never gets to ConfigMap/web/late`,
		},
	},
	"a new selector under server-side diff": {
		before: files{"apps/web.yaml": app("web", onServer, ""), "web/web.yaml": deployment("a", "")},
		change: files{"web/web.yaml": deployment("b", replaced)},
		finds:  "error refused-update", says: []string{`web  cannot sync: server-side diff fails`, `ServerSideDiff=false`},
		first: files{"apps/web.yaml": app("web", onServer, "annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=false}")},
	},
	"a rule of a CRD that another Application holds": {
		before: files{"apps/crds.yaml": app("crds", prunes, ""), "crds/crd.yaml": queueCRD, "web/queue.yaml": queue("east")},
		change: files{"web/queue.yaml": queue("west")},
		finds:  "error refused-update", says: []string{`a queue stays in its zone`, `under a new name`},
	},
	"a hook that needs a new Secret": {
		before: files{"web/job.yaml": job("1", preSync, "")},
		change: files{"web/job.yaml": job("1", preSync, "db"), "web/db.yaml": secret("db", "x")},
		finds:  "error late-dependency", says: []string{`syncs, and hangs`, `so the sync never gets that far`},
		instead: files{"web/job.yaml": job("1", "argocd.argoproj.io/hook: Sync, "+wave(-1), "db"), "web/db.yaml": annotated(secret("db", "x"), wave(-1))},
	},
	"an autoscaler ahead of a new workload": {
		change: files{"web/web.yaml": deployment("a", wave(1)), "web/scaler.yaml": autoscaler},
		finds:  "error autoscaler-before-target", says: []string{`syncs, and fails`},
		instead: files{"web/scaler.yaml": annotated(autoscaler, wave(1))},
	},
	"an autoscaler ahead of a workload that is there": {
		before: files{"web/web.yaml": deployment("a", wave(1))}, change: files{"web/scaler.yaml": autoscaler},
		says: []string{`this sync finds that in place`},
	},
	"a workload that is paused before a later wave": {
		before: files{"web/web.yaml": deployment("a", wave(-1))},
		change: files{"web/web.yaml": strings.Replace(deployment("a", wave(-1)), "spec: {", "spec: {paused: true, ", 1)},
		finds:  "error waits-for-suspended", says: []string{`syncs, and hangs: Deployment/web/web is paused`},
		instead: files{"web/web.yaml": strings.Replace(deployment("a", wave(0)), "spec: {", "spec: {paused: true, ", 1)},
	},
	"a generated name, which stops even the first step": {
		change: files{"web/settings.yaml": configMap("settings", "2"), "web/job.yaml": strings.Replace(job("1", wave(1), ""), "name:", "generateName:", 1)},
		finds:  "error missing-name", says: []string{`syncs, and fails`}, saysNot: `before it stops`,
	},
	"an object that outgrows its annotation": {
		change: files{"web/settings.yaml": configMap("settings", strings.Repeat("x", 270_000))},
		finds:  "error too-large-to-apply", says: []string{`syncs, and fails: ConfigMap/web/settings is too large`}, saysNot: `it updates`,
		first: files{"apps/web.yaml": app("web", onServer, "")},
	},
	"an edit to an object that was too large already": {
		before: files{"web/settings.yaml": configMap("settings", strings.Repeat("x", 270_000))},
		change: files{"web/settings.yaml": configMap("settings", strings.Repeat("z", 270_000))},
		finds:  "error too-large-to-apply", says: []string{`syncs, and fails`},
	},
	"an object that no apply can store": {
		before: files{"apps/web.yaml": app("web", onServer, "")}, change: files{"web/big.yaml": secret("big", strings.Repeat("x", 1<<20+1))},
		finds: "error too-large-to-apply", says: []string{`stores at most 1024 KiB`},
		instead: files{"web/big.yaml": secret("big", strings.Repeat("x", 1<<19)), "web/more.yaml": secret("more", strings.Repeat("x", 1<<19+1))},
	},
	"an Application that is left with only hooks": {
		change: files{"apps/db.yaml": app("db", prunes, ""), "db/job.yaml": job("1", preSync, "")},
		finds:  "warning hook-only-change; warning only-hooks", instead: files{"db/release.yaml": configMap("release", "1")},
	},
	"a claim that is pruned a wave before its workload lets go": {
		before: files{"web/data.yaml": claim("data", ""), "web/web.yaml": mounting},
		change: files{"web/data.yaml": "", "web/web.yaml": deployment("a", wave(1))}, accept: "PersistentVolumeClaim/web/data",
		finds: "error claim-in-use", says: []string{`syncs, and hangs`}, first: files{"web/web.yaml": deployment("a", wave(1))},
	},
	"a Secret that is pruned under a hook": {
		before: files{"web/job.yaml": job("1", "argocd.argoproj.io/hook: PostSync", "db"), "web/db.yaml": secret("db", "x")},
		change: files{"web/db.yaml": ""},
		finds:  "warning deleted-dependency",
		first:  files{"web/db.yaml": annotated(secret("db", "x"), noPrune)},
	},
	"a source that no longer renders": {
		change: files{"web": ""}, finds: "error missing-source", says: []string{`web  cannot sync`},
	},
	"a parent that no longer renders": {
		before: files{"apps/web.yaml": app("web", prunes, cascades), "web/data.yaml": claim("data", "")},
		change: files{"apps/broken.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: [\n"},
		finds:  "error render-failed", says: []string{`^1 of 1 changed Application will fail to sync.\n`},
	},
	"the repair of a base": {
		before: files{"web/broken.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: [\n", "web/job.yaml": job("1", "argocd.argoproj.io/hook: Pre", "")},
		change: files{"web/broken.yaml": ""},
		says: []string{
			`^1 of 1 changed Application could not be checked`, `web  renders now: .* the base did not render`,
			`note: .*the base may have had this too \[unknown-hook\]`,
		},
	},
	"the repair of a parent": {
		before: files{"apps/broken.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: [\n", "web/job.yaml": job("1", "argocd.argoproj.io/hook: Pre", "")},
		change: files{"apps/broken.yaml": ""},
		says:   []string{`web   renders now: .* what defines it did not render`},
	},
	"an old finding that moves": {
		before: files{"web/job.yaml": job("1", "argocd.argoproj.io/hook: Pre", "")},
		change: files{"web/job.yaml": "", "web/moved.yaml": "\n\n" + job("1", "argocd.argoproj.io/hook: Pre", ""), "web/b.yaml": configMap("b", "1")},
		says:   []string{`1 finding that the base has too is not shown`},
	},
	"an object that an untouched Application has": {
		before: files{"apps/other.yaml": inNamespace(app("other", prunes, ""), "other", "web"), "other/a.yaml": configMap("a", "1")},
		change: files{"web/a.yaml": configMap("a", "1")},
		finds:  "warning shared-object",
	},

	"a claim that is pruned": {
		before: files{"web/data.yaml": claim("data", "")}, change: files{"web/data.yaml": ""},
		finds: "error data-loss", says: []string{`web/data.yaml: error: Application/web prunes PersistentVolumeClaim/web/data`},
		first: files{"web/data.yaml": claim("data", noPrune)},
	},
	"a claim that is renamed": {
		before: files{"web/data.yaml": claim("data", "")}, change: files{"web/data.yaml": claim("files", noPrune)},
		finds: "error data-loss", says: []string{`PersistentVolumeClaim/web/files starts empty`},
	},
	"a claim whose volume is retained": {
		before: files{
			"web/data.yaml": claim("data", ""), "apps/storage.yaml": app("storage", prunes, ""),
			"storage/class.yaml": "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: standard}, provisioner: a, reclaimPolicy: Retain}",
		},
		change: files{"web/data.yaml": ""},
		finds:  "warning data-loss", says: []string{`its volume is retained`},
	},
	"a claim that is forced": {
		before: files{"web/data.yaml": claim("data", "")}, change: files{"web/data.yaml": claim("data", replaced)},
		finds: "error data-loss", instead: files{"web/data.yaml": claim("data", wave(0))},
	},
	"a claim that becomes a hook": {
		before: files{"web/data.yaml": claim("data", "")}, change: files{"web/data.yaml": claim("data", preSync)},
		finds: "error data-loss; warning data-as-hook",
	},
	"a new namespace": {
		before: files{"web/data.yaml": claim("data", "")}, change: files{"apps/web.yaml": inNamespace(app("web", prunes, ""), "web", "store")},
		finds: "error data-loss", says: []string{`PersistentVolumeClaim/store/data starts empty, and Application/web prunes PersistentVolumeClaim/web/data`},
		first: files{"web/data.yaml": claim("data", noPrune)},
	},
	"a new cluster": {
		before: files{"web/data.yaml": claim("data", "")},
		change: files{"apps/web.yaml": strings.Replace(app("web", prunes, ""), "in-cluster", "far", 1)},
		finds:  "warning orphaned-objects", says: []string{`leaves PersistentVolumeClaim/web/data, ConfigMap/web/settings in the old one`},
	},
	"pruning that is switched off too late": {
		before: files{"web/data.yaml": claim("data", "")},
		change: files{"web/data.yaml": "", "apps/web.yaml": app("web", "{automated: {prune: true}, syncOptions: [Prune=false]}", "")},
		finds:  "error data-loss", says: []string{`may see this commit before it gets its new settings`},
		first: files{"apps/web.yaml": app("web", "{automated: {prune: true}, syncOptions: [Prune=false]}", "")},
	},
	"a claim that the old settings no longer find": {
		before: files{"web/data.yaml": claim("data", "")},
		change: files{"web/data.yaml": "", "web/below/data.yaml": claim("data", ""), "apps/web.yaml": recursive},
		finds:  "error data-loss", first: files{"apps/web.yaml": recursive},
	},
	"a StatefulSet that is renamed": {
		before: files{"web/db.yaml": statefulSet(1, "Retain")},
		change: files{"web/db.yaml": strings.Replace(statefulSet(1, "Retain"), "name: db", "name: pg", 1)},
		finds:  "warning data-loss", says: []string{`StatefulSet/web/pg starts with empty volumes`},
	},
	"a searched set that is moved out of its parent": {
		before: files{
			".hookhealth.yaml": "apps: {}", "apps/set.yaml": set("teams", ""), "teams/red/data.yaml": claim("data", ""), "teams/blue/data.yaml": claim("data", ""),
		},
		change: files{"apps/set.yaml": "", "archive/set.yaml": set("teams", "")},
		finds:  "error data-loss", says: []string{`blue \(and 1 more\) .*: PersistentVolumeClaim/blue/data, PersistentVolumeClaim/red/data`},
	},
	"a claim that moves": {
		before: files{"web/data.yaml": claim("data", "")},
		change: files{"web/data.yaml": "", "db/data.yaml": claim("data", ""), "apps/db.yaml": inNamespace(app("db", prunes, ""), "db", "web")},
		finds:  "error data-loss", says: []string{`passes from Application/web to Application/db`},
		first: files{"web/data.yaml": claim("data", noPrune)},
	},
	"an object that moves to a strict Application": {
		before: files{"web/a.yaml": configMap("a", "1")},
		change: files{
			"web/a.yaml": "", "db/a.yaml": configMap("a", "1"),
			"apps/db.yaml": inNamespace(app("db", "{automated: {}, syncOptions: [FailOnSharedResource=true]}", ""), "db", "web"),
		},
		finds: "warning taken-object", instead: files{"apps/db.yaml": inNamespace(app("db", prunes, ""), "db", "web")},
	},
	"a cascade": {
		before: files{"apps/web.yaml": app("web", prunes, cascades), "web/data.yaml": claim("data", ""), "apps/a.yaml": configMap("a", "1")},
		change: files{"apps/web.yaml": ""},
		finds:  "error data-loss", says: []string{`web   is deleted, and deletes data`, `ConfigMap/web/settings +delete`},
		first: files{"web/data.yaml": claim("data", noDelete)},
	},
	"a cascade that waits for its parent": {
		before: files{"root.yaml": root("{}"), "apps/web.yaml": app("web", prunes, cascades), "web/data.yaml": claim("data", "")},
		change: files{"apps/web.yaml": "", "apps/a.yaml": configMap("a", "1")},
		finds:  "warning data-loss", says: []string{`web   is deleted once its parent prunes it`},
	},
	"a root that another root syncs without pruning": {
		before: files{
			".hookhealth.yaml": "{argocdVersion: '3.6', apps: {roots: [apps]}}", "apps/root.yaml": root("{automated: {}}"),
			"apps/web.yaml": app("web", prunes, cascades), "web/data.yaml": claim("data", ""),
		},
		change: files{"apps/web.yaml": ""},
		finds:  "warning data-loss",
	},
	"a root that is taken over in another form": {
		before: files{"apps/root.yaml": root("{automated: {prune: true, selfHeal: true}}")},
		change: files{"apps/root.yaml": root("{automated: {prune: true, allowEmpty: true}}")},
		says:   []string{`root  syncs: updates Application/argocd/root`},
	},
	"a root that stops holding itself": {
		before: files{
			"apps/root.yaml": cascading(root(prunes)), "root.yaml": cascading(root(prunes)), "apps/web.yaml": app("web", prunes, cascades),
			"web/data.yaml": claim("data", ""),
		},
		change: files{"apps/root.yaml": ""},
		finds:  "error data-loss", says: []string{`Application/web is still in Git, and yet Application/root may delete it`},
	},
	"a set that moves to another parent": {
		before: teams, change: files{"apps/set.yaml": "", "apps/more.yaml": inNamespace(app("more", prunes, ""), "more", "argocd"), "more/set.yaml": set("teams", "")},
		finds: "error data-loss", says: []string{`Application/red moves with its set from Application/root to Application/more`},
		first: files{"apps/set.yaml": annotated(set("teams", ""), noPrune)},
	},
	"a child that is forced": {
		before: files{"apps/web.yaml": app("web", prunes, cascades), "web/data.yaml": claim("data", "")},
		change: files{"apps/web.yaml": annotated(app("web", prunes, cascades), replaced)},
		finds:  "error data-loss", says: []string{`web   may be deleted and made anew, and deletes data`},
	},
	"a root that is deleted as its folder is unlisted": {
		before: files{".hookhealth.yaml": "apps: {roots: [apps]}", "apps/db.yaml": app("db", prunes, cascades), "db/data.yaml": claim("data", "")},
		change: files{".hookhealth.yaml": "apps: {roots: [apps/web.yaml]}", "apps/db.yaml": ""},
		finds:  "error data-loss",
	},
	"a StatefulSet that is scaled down": {
		before: files{"web/db.yaml": statefulSet(3, "Delete")}, change: files{"web/db.yaml": statefulSet(0, "Delete")},
		finds: "error data-loss", instead: files{"web/db.yaml": statefulSet(0, "Retain")},
	},
	"an Application that is renamed": {
		before: files{"apps/web.yaml": app("web", prunes, cascades), "web/data.yaml": claim("data", "")},
		change: files{"apps/web.yaml": strings.Replace(app("web", prunes, ""), "name: web", "name: site", 1)},
		finds:  "error data-loss", says: []string{`unless Application/site syncs first`},
		first: files{"apps/web.yaml": app("web", prunes, "")},
	},
	"an Application without the finalizer": {
		before: files{"apps/a.yaml": configMap("a", "1")}, change: files{"apps/web.yaml": ""},
		finds: "warning orphaned-objects", first: files{"apps/web.yaml": app("web", prunes, cascades)},
	},
	"an Application that cannot be rendered": {
		before: files{"apps/tool.yaml": plugin(cascades)}, change: files{"apps/tool.yaml": ""},
		finds: "warning unknown-contents", says: []string{`its contents are unknown: a plugin renders it`},
	},
	"a folder that a set no longer finds": {
		before: teams, change: files{"teams/red": ""},
		finds: "error data-loss", says: []string{`red  is deleted`, `preserveResourcesOnDeletion`},
		first: files{"apps/set.yaml": set("teams", "applicationsSync: create-update")},
	},
	"resources that are preserved too late": {
		before: teams, change: files{"teams/red": "", "apps/set.yaml": set("teams", "preserveResourcesOnDeletion: true")},
		finds: "error data-loss",
	},
	"a set that is renamed": {
		before: teams, change: files{"apps/set.yaml": set("squads", "")},
		finds: "error data-loss", says: []string{`Application/red moves from ApplicationSet/teams to ApplicationSet/squads`},
		first: files{"apps/set.yaml": set("teams", "preserveResourcesOnDeletion: true")},
	},
	"a child that a searched parent stops listing": {
		before: files{
			".hookhealth.yaml": "{argocdVersion: '3.6', apps: {}}", "apps/a.yaml": configMap("a", "1"),
			"apps/web.yaml": app("web", prunes, cascades), "web/data.yaml": claim("data", ""),
		},
		change: files{"root.yaml": strings.Replace(root(prunes), "path: apps", "path: apps, directory: {exclude: web.yaml}", 1)},
		finds:  "error data-loss",
	},
	"a prune that must be confirmed": {
		before: files{"web/data.yaml": claim("data", "argocd.argoproj.io/sync-options: Prune=confirm")}, change: files{"web/data.yaml": ""},
		finds: "warning awaits-confirmation", says: []string{`syncs, and waits for confirmation`},
	},

	"only a hook": {
		before: files{"web/job.yaml": job("1", preSync, "")}, change: files{"web/job.yaml": job("2", preSync, "")},
		finds: "warning hook-only-change", instead: files{"web/settings.yaml": configMap("settings", "2")},
		says: []string{`web  does not sync: only hooks have changed: Job/web/migrate`},
	},
	"pruning that is off": {
		before: files{"apps/web.yaml": app("web", "{automated: {}}", ""), "web/data.yaml": claim("data", "")},
		change: files{"web/data.yaml": ""},
		finds:  "warning not-pruned", first: files{"web/data.yaml": claim("data", noPrune)},
	},
	"a CRD": {
		before: files{"web/crd.yaml": queueCRD}, change: files{"web/crd.yaml": ""},
		finds: "warning not-pruned", says: []string{`never prunes a CRD`},
	},
	"a field that stays": {
		before: files{"web/service.yaml": service("clusterIP: None")}, change: files{"web/service.yaml": service("")},
		finds: "warning ineffective-change", instead: files{"web/service.yaml": strings.Replace(service(""), "web", "site", 1)},
	},
	"a field that the diff does not miss": {
		before: files{"apps/web.yaml": app("web", "{automated: {}, syncOptions: [Replace=true]}", "")},
		change: files{"web/settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"},
		finds:  "warning ineffective-change", says: []string{`does not sync`, `keeps data.value in the cluster`},
		instead: files{"web/settings.yaml": configMap("settings", "")},
	},
	"a Namespace that its Application takes over": {
		before: files{"web/namespace.yaml": namespace, "apps/web.yaml": app("web", managesNamespace, "")},
		change: files{"web/namespace.yaml": ""},
	},
	"a Namespace that is taken over too late": {
		before: files{"web/namespace.yaml": namespace},
		change: files{"web/namespace.yaml": "", "apps/web.yaml": app("web", managesNamespace, "")},
		finds:  "error data-loss", first: files{"apps/web.yaml": app("web", managesNamespace, "")},
	},
	"every manifest": {
		change: files{"web/settings.yaml": "", "web/README.md": "Empty."},
		finds:  "warning no-sync", first: files{"apps/web.yaml": app("web", "{automated: {prune: true, allowEmpty: true}}", "")},
	},
	"a child of a parent that is synced by hand": {
		before: files{"root.yaml": root("{}")}, change: files{"apps/db.yaml": app("db", prunes, ""), "db/a.yaml": configMap("a", "1")},
		says: []string{`root  needs a sync by hand: creates Application/argocd/db`, `db    is new and syncs once its parent has`},
	},
}

func TestWhatAChangeWillDo(t *testing.T) {
	untested := map[string]bool{}
	for _, rule := range review.Family.Table() {
		untested[rule.ID] = true
	}
	for name, s := range scenarios {
		delete(untested, s.finds[strings.Index(s.finds, " ")+1:])
		t.Run(name, func(t *testing.T) {
			repo, accept := shop(t, s.before), "--accept="+s.accept
			repo.Write(s.change)
			assert.Equal(t, s.finds, planned(t, "--base", "main", accept).failures())
			text := run("plan", "--base", "main", accept)
			for _, pattern := range s.says {
				assert.Regexp(t, pattern, text.stdout)
			}
			if s.saysNot != "" {
				assert.NotRegexp(t, s.saysNot, text.stdout)
			}
			assert.Equal(t, s.finds != "", text.code == 1, text.stderr)
			assert.Equal(t, text.code, run("check", "--base", "main", accept).code)

			if s.first != nil || s.instead != nil {
				repo = shop(t, s.before)
				repo.Commit("Follow the advice", s.first)
				assert.Empty(t, planned(t, "--base", "main", accept).failures(), "the advice to merge first")
				repo.Write(s.change)
				repo.Write(s.instead)
				assert.Empty(t, planned(t, "--base", "HEAD", accept).failures(), "after the advice")
			}
		})
	}
	assert.Empty(t, slices.Collect(maps.Keys(untested)), "rules with no example")
}
