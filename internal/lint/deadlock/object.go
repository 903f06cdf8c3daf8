package deadlock

import (
	"cmp"
	"iter"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	accountKind       health.GroupKind = "ServiceAccount"
	configMapKind     health.GroupKind = "ConfigMap"
	secretKind        health.GroupKind = "Secret"
	serviceKind       health.GroupKind = "Service"
	claimKind         health.GroupKind = "PersistentVolumeClaim"
	volumeKind        health.GroupKind = "PersistentVolume"
	podKind           health.GroupKind = "Pod"
	jobKind           health.GroupKind = "batch/Job"
	cronJobKind       health.GroupKind = "batch/CronJob"
	daemonSetKind     health.GroupKind = "apps/DaemonSet"
	workflowKind      health.GroupKind = "argoproj.io/Workflow"
	storageClassKind  health.GroupKind = "storage.k8s.io/StorageClass"
	priorityClassKind health.GroupKind = "scheduling.k8s.io/PriorityClass"
	runtimeClassKind  health.GroupKind = "node.k8s.io/RuntimeClass"
)

// Some needs are not for one named object, and any of several can meet them. These
// made-up kinds let such a need and its offers meet in the graph like any other.
const (
	// A binding offers permission to the account of that name.
	permission health.GroupKind = "(permission)"
	// A workload offers a consumer to the claim of that name.
	consumer health.GroupKind = "(consumer)"
	// A Job offers a mention of each name that may be that of a Secret which it makes.
	mention health.GroupKind = "(mention)"
	// A Job that migrates a database offers a migration to its namespace.
	migration health.GroupKind = "(migration)"
	// A Service offers a server of its name, which answers once it has a backend.
	server health.GroupKind = "(server)"
	// A workload offers a backend to each Service that selects its Pods.
	backend health.GroupKind = "(backend)"
	// An operator's database offers a database, whose name starts those of its Services and Secrets.
	database health.GroupKind = "(database)"
	// A PersistentVolume offers a volume to each claim that may bind to it without naming it.
	volume health.GroupKind = "(volume)"
	// A CRD, or an object from which a controller makes one, offers the definition of a kind.
	definition health.GroupKind = "(definition)"
)

// An Object is what one manifest needs and offers. There is one for every object of
// the input, so it holds no YAML node.
type Object struct {
	*order.Object
	// At is where its name is.
	At    rule.Place
	needs []need
	// wants has what it starts without, and should still find after a cure has moved it.
	wants []need
	// servers has the hosts that its containers name, and settings those in its data.
	servers  []need
	settings []setting
	// offers has what the object provides besides itself.
	offers []offer
	pods   podLife
	// labels are those of its lasting Pods, and selector is a Service's. Each is a list of key=value.
	labels, selector, volumeLabels []string
	// program is the image of its first container, without a tag.
	program string
	// store is set for an operator's database, and for a Service with a well-known port.
	store kinds.Store
	// pausedAt is the field that pauses it, or nil.
	pausedAt *rule.Place
	// hasFinalizer is set for an AppProject or an Application that has one of Argo CD's, and for a set whose Applications do.
	hasFinalizer bool
	// healthIgnoresNeeds is set if its check passes while its Pods cannot start.
	healthIgnoresNeeds bool
	// bindsLate is set for a StorageClass that waits for a claim's first consumer.
	bindsLate bool
	// class is the StorageClass of a claim or a volume.
	class string
	// writtenSecrets has the Secrets that a Role names, if it allows writing any.
	writtenSecrets []string
	// words has the words of a Job's commands, and speaksOfSecrets is set if one contains "secret".
	words           []string
	speaksOfSecrets bool
	// annotations has the hook annotations, which advice must quote.
	annotations map[string]string
}

// A podLife says when an object starts Pods.
type podLife int

const (
	noPods podLife = iota
	// podsOnce run to a result as soon as the object is applied.
	podsOnce
	// podsAlways start when it is applied, and are replaced as long as it exists.
	podsAlways
	// podsLater start on a schedule.
	podsLater
)

// A ref is the name under which a need and an offer meet.
type ref struct {
	kind health.GroupKind
	// namespace is "" for the Application's destination.
	namespace, name string
}

// clusterWide stands for the namespace of a kind that has none.
const clusterWide = "(cluster)"

// A need is something without which an object does not work.
type need struct {
	ref
	at rule.Place
	// rule is the one that reports it if it is met too late in a sync.
	rule   string
	doubts []doubt
	// key is the one value that is read from a ConfigMap or a Secret, or "" for all.
	key string
	// isOfInit is set for a server that an init container names, and isOfMany for one that is
	// among all the values of a ConfigMap or a Secret.
	isOfInit, isOfMany bool
	// store is that of the server.
	store kinds.Store
	// claim is set in the need for a volume.
	claim *claim
}

// A claim says which volumes will do.
type claim struct {
	class    string
	selector []string
}

// An offer is something that exists because its provider does.
type offer struct {
	ref
	provider *Object
	// outlivesProvider is set if it stays when the provider is deleted.
	outlivesProvider bool
	doubts           []doubt
}

// refTo returns a name as the object means it: in its own namespace, unless another is given.
func (o *Object) refTo(kind health.GroupKind, namespace, name string) ref {
	if isClusterWide(kind) {
		namespace = clusterWide
	}
	// The strings are copied so that they cannot keep the document in memory.
	return ref{kind: kind, namespace: strings.Clone(cmp.Or(namespace, o.Namespace)), name: strings.Clone(name)}
}

// isClusterWide knows custom kinds by their names, such as ClusterIssuer and ClusterSecretStore.
func isClusterWide(gk health.GroupKind) bool {
	_, kind := gk.Split()
	return kinds.IsClusterScoped(gk) || strings.Contains(kind, "Cluster")
}

// String returns Kind/name.
func (o *Object) String() string { return o.Subject() }

// distinct yields each need of an object once. It passes over a place where an ignore
// comment names the rule that would report the need, which ruleOf gives.
func (o *Object) distinct(ruleOf func(need) string) iter.Seq[need] {
	return func(yield func(need) bool) {
		seen := map[ref]bool{}
		for _, n := range o.needs {
			if seen[n.ref] || n.at.Ignores(ruleOf(n)) {
				continue
			}
			seen[n.ref] = true
			if !yield(n) {
				return
			}
		}
	}
}

// Read returns what the object at root needs and offers.
func Read(ctx rule.Context, planned *order.Object, root *yamlfile.Node) *Object {
	name := root.Get("metadata", "name")
	if planned.IsGenerated {
		name = root.Get("metadata", "generateName")
	}
	r := reader{Object: &Object{Object: planned, At: ctx.At(name)}, ctx: ctx}
	r.readAnnotations(root.Get("metadata", "annotations"))
	r.readPause(root)
	r.readDatabase()
	read, isKnown := readers[planned.Kind]
	if isKnown {
		read(r, root)
	} else {
		r.readWorkload(root.Get("spec"))
	}
	if group, _ := planned.Kind.Split(); strings.Contains(group, ".") && !kinds.IsBuiltin(planned.Kind) && planned.Kind != order.CRDKind {
		r.readReferences(root.Get("spec"))
	}
	return r.Object
}

// A reader fills in an Object while its document is at hand.
type reader struct {
	*Object
	ctx rule.Context
}

func (r reader) readAnnotations(annotations *yamlfile.Node) {
	for _, name := range []string{
		argocd.HookAnnotation, argocd.HelmHookAnnotation, argocd.DeletePolicyAnnotation, argocd.HelmDeletePolicyAnnotation,
	} {
		value := annotations.Get(name).Text()
		if value == "" {
			continue
		}
		if r.annotations == nil {
			r.annotations = map[string]string{}
		}
		r.annotations[name] = strings.Clone(value)
	}
}

// need notes a need for the object that a node names, if it names one.
func (r reader) need(ruleID string, kind health.GroupKind, name *yamlfile.Node, doubts ...doubt) {
	r.needIn("", ruleID, kind, name, doubts...)
}

func (r reader) needIn(namespace, ruleID string, kind health.GroupKind, name *yamlfile.Node, doubts ...doubt) {
	r.note(need{ref: r.refTo(kind, namespace, name.Text()), rule: ruleID, doubts: doubts}, name)
}

// noRule stands for the rule of a need that is only a want.
const noRule = ""

func (r reader) note(n need, at *yamlfile.Node) {
	if n.name == "" || isAlwaysThere(n.ref) {
		return
	}
	if n.at = r.ctx.At(at); n.rule == noRule {
		r.wants = append(r.wants, n)
	} else {
		r.needs = append(r.needs, n)
	}
}

func (r reader) offer(target ref, outlivesProvider bool) {
	r.offers = append(r.offers, offer{ref: target, provider: r.Object, outlivesProvider: outlivesProvider})
}

// isAlwaysThere reports whether Kubernetes makes the object in every namespace.
func isAlwaysThere(r ref) bool {
	return (r.kind == accountKind && r.name == "default") || (r.kind == configMapKind && r.name == "kube-root-ca.crt")
}
