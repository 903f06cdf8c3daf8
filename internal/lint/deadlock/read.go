package deadlock

import (
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Read returns what the object at root needs and offers.
func Read(ctx rule.Context, planned *order.Object, root *yamlfile.Node) *Object {
	r := reader{Object: &Object{Object: planned}, ctx: ctx}
	r.readAnnotations(root.Get("metadata", "annotations"))
	read, isKnown := readers[planned.Kind]
	if isKnown {
		read(r, root)
	} else {
		r.readWorkload(root.Get("spec"))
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
		argocd.HookAnnotation, argocd.HelmHookAnnotation, argocd.SyncOptionsAnnotation,
		argocd.DeletePolicyAnnotation, argocd.HelmDeletePolicyAnnotation,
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
	target := r.refTo(kind, namespace, name.Text())
	if target.name == "" || isAlwaysThere(target) {
		return
	}
	r.needs = append(r.needs, need{ref: target, at: r.ctx.At(name), rule: ruleID, doubts: doubts})
}

func (r reader) offer(target ref, outlivesProvider bool) {
	r.offers = append(r.offers, offer{ref: target, provider: r.Object, outlivesProvider: outlivesProvider})
}

// isAlwaysThere reports whether Kubernetes makes the object in every namespace.
func isAlwaysThere(r ref) bool {
	return (r.kind == accountKind && r.name == "default") || (r.kind == configMapKind && r.name == "kube-root-ca.crt")
}
