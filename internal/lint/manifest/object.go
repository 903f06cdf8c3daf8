package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kustomize"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	jobKind      health.GroupKind = "batch/Job"
	workflowKind health.GroupKind = "argoproj.io/Workflow"
	podKind      health.GroupKind = "Pod"
)

// An Object is the facts about one rendered Kubernetes object.
type Object struct {
	rule.Context

	root      *yamlfile.Node
	kind      health.GroupKind
	namespace string
	// name is "" if the object has only a generateName.
	name        string
	annotations map[string]string
	// isApplied is false for an object that a controller made, which is in no Git
	// repository, for one that Argo CD skips, and for a patch.
	isApplied bool

	// declared is what the annotations say. hook is the same without the phases
	// that this version of Argo CD never runs.
	declared argocd.Hook
	hook     argocd.Hook

	// ttl is nil if no TTL would ever delete the object.
	ttl *ttl
}

// Read returns the facts about the object at root.
func Read(ctx rule.Context, root *yamlfile.Node) *Object {
	kind := root.Get("kind").Text()
	metadata := root.Get("metadata")
	o := &Object{
		root:        root,
		kind:        health.GroupKindOf(map[string]any{"apiVersion": root.Get("apiVersion").Text(), "kind": kind}),
		namespace:   metadata.Get("namespace").Text(),
		name:        metadata.Get("name").Text(),
		annotations: map[string]string{},
	}
	displayName := cmp.Or(o.name, metadata.Get("generateName").Text())
	o.Context = ctx.InObject(kind + "/" + o.namespace + "/" + displayName)
	for _, field := range metadata.Get("annotations").Fields() {
		isRemoval := o.Use == kustomize.Patch && field.IsNull()
		if !isRemoval {
			o.annotations[field.Key()] = field.Text()
		}
	}

	o.declared, o.hook = argocd.Version{}.Hook(o.annotations), o.Version.Hook(o.annotations)
	isSkipped := o.saysSkip() && !o.hook.Delete()
	o.isApplied = !o.isOwned() && !isSkipped && o.Use != kustomize.Patch
	o.ttl = shortestTTL(o.kind, root)
	return o
}

// id has the generateName of an object that has no name.
func (o *Object) id() order.ID {
	name := cmp.Or(o.name, o.root.Get("metadata", "generateName").Text())
	// The strings are copied so that they cannot keep the document in memory.
	return order.ID{Kind: o.kind, Namespace: strings.Clone(o.namespace), Name: strings.Clone(name)}
}

// subject names the object in a message, as Kind/name.
func (o *Object) subject() string { return o.id().Subject() }

func (o *Object) saysSkip() bool {
	return strings.TrimSpace(o.annotations[argocd.HookAnnotation]) == "Skip"
}

// isOwned reports whether a controller made the object.
func (o *Object) isOwned() bool {
	return len(o.root.Get("metadata", "ownerReferences").Items()) > 0
}

func (o *Object) annotation(name string) *yamlfile.Node {
	return o.root.Get("metadata", "annotations", name)
}

// words returns the items of an annotation that holds a list.
func (o *Object) words(annotation string) []string {
	return argocd.Words(o.annotations[annotation])
}

func (o *Object) hasSyncOption(option string) bool {
	return slices.Contains(o.words(argocd.SyncOptionsAnnotation), option)
}

// runs reports whether the object runs to a result.
func (o *Object) runs() bool { return runsToResult(o.kind) }

func runsToResult(kind health.GroupKind) bool {
	return kind == jobKind || kind == workflowKind || kind == podKind
}
