package deadlock

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func (r reader) define(group string, kind *yamlfile.Node) {
	if kind.Text() != "" {
		r.offer(r.refTo(definition, clusterWide, group+"/"+kind.Text()), true)
	}
}

func (r reader) readCRD(root *yamlfile.Node) {
	r.define(root.Get("spec", "group").Text(), root.Get("spec", "names", "kind"))
}

func (r reader) readCompositeDefinition(root *yamlfile.Node) {
	r.readCRD(root)
	r.define(root.Get("spec", "group").Text(), root.Get("spec", "claimNames", "kind"))
}

func (r reader) readConstraintTemplate(root *yamlfile.Node) {
	r.define("constraints.gatekeeper.sh", root.Get("spec", "crd", "spec", "names", "kind"))
}

func (r reader) readGraphDefinition(root *yamlfile.Node) {
	schema := root.Get("spec", "schema")
	r.define(cmp.Or(schema.Get("group").Text(), "kro.run"), schema.Get("kind"))
}

// A Crossplane provider lists no kinds, but its package and its groups share a word, such as aws.
var (
	providerPackage = regexp.MustCompile(`/provider-(?:family-|upjet-)?([a-z0-9]+)`)
	providerGroup   = regexp.MustCompile(`([a-z0-9]+)\.(?:m\.)?(?:crossplane|upbound)\.io/`)
)

func (r reader) readProvider(root *yamlfile.Node) {
	if match := providerPackage.FindStringSubmatch(root.Get("spec", "package").Text()); match != nil {
		r.offer(r.refTo(definition, clusterWide, match[1]), true)
	}
}

// definitionOf returns the need of a custom object for its kind.
func (g *graph) definitionOf(o *Object) need {
	n := need{ref: ref{kind: definition, namespace: clusterWide, name: string(o.Kind)}}
	if len(g.someOffers(n.ref)) == 0 && strings.Contains(n.name, ".io/") {
		if match := providerGroup.FindStringSubmatch(n.name); match != nil {
			n.name = match[1]
		}
	}
	return n
}

// findLateKinds reports the objects whose CRD a controller makes during the sync. Argo CD looks up
// every kind before the first step, and makes an exception only for a CRD that is among the manifests.
func (f *firstSync) findLateKinds(found problems) {
	isCRD := func(o offer) bool { return o.provider.Kind == order.CRDKind }
	for _, o := range f.Objects {
		if _, isApplied := f.stepOf[o]; !isApplied || kinds.IsBuiltin(o.Kind) {
			continue
		}
		n := f.definitionOf(o)
		s := f.supplyFor(o, n)
		if s == nil || slices.ContainsFunc(f.someOffers(n.ref), isCRD) {
			continue
		}
		message := fmt.Sprintf("the CRD of %s is made by a controller from %s", o, s.provider)
		doubts := joinDoubts(s.doubts, []doubt{{condition: "the cluster does not have that kind already"}})
		var options []string
		switch {
		case !o.HasOption(argocd.SyncOptionSkipDryRun, f.Owner):
			message += ", and Argo CD looks up every kind before it applies anything, so a first sync fails"
			options, doubts = []string{o.AddOption(argocd.SyncOptionSkipDryRun)}, slices.Concat(doubts, f.optionDoubts(argocd.SyncOptionSkipDryRun))
		case s.time > f.stepOf[o]:
			message += fmt.Sprintf(", which Argo CD applies only in %s, so a first sync fails in %s", f.steps[s.time], f.first(o))
		default:
			continue
		}
		problem := newProblem(o.At, message, f.followMaker(o, s.provider, options), doubts)
		if f.last != nil && len(f.leftBehind(n.ref)) > 0 {
			problem = spared(problem)
		}
		found.add(lateKind, problem)
	}
}

func (g *graph) optionDoubts(option string) []doubt {
	if g.Owner != nil {
		return nil
	}
	return []doubt{{condition: "its Application does not have " + option}}
}

// followMaker puts an object in a later wave than what makes its kind, which gives the controller time.
func (f *firstSync) followMaker(o, maker *Object, options []string) string {
	own, made := f.first(o), f.first(maker)
	var edits edits
	switch {
	case own.Compare(made) > 0:
		edits.add(o, options)
	case o.IsHook || made.Phase == argocd.Sync:
		edits.add(o, append(options, o.annotationsFor(own, order.Step{Phase: made.Phase, Wave: made.Wave + 1})...))
	default:
		edits.add(o, options)
		edits.add(maker, maker.annotationsFor(made, order.Step{Phase: own.Phase, Wave: own.Wave - 1}))
	}
	return strings.Join(edits.words(), "; ")
}
