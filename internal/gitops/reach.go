package gitops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// inputs are what is known of an Application without rendering it.
type inputs struct {
	render.Inputs
	// mayDefine is set if it may hold one of Argo CD's own kinds.
	mayDefine bool
}

func (w *walk) inputsOf(app *argocd.Application, instanceName string) inputs {
	key, _ := json.Marshal([]any{app.Spec, instanceName}) // It was decoded from JSON.
	found, _ := w.inputs.Get(string(key), func() (in inputs, _ error) {
		var hasGroup, hasKind bool
		in.Inputs = w.renderer.Inputs(w.ctx, app, instanceName, func(text []byte) {
			hasGroup = hasGroup || bytes.Contains(text, []byte("argoproj.io"))
			// The expression is slow, and few files have any of its words.
			hasWord := bytes.Contains(text, []byte("App")) || bytes.Contains(text, []byte("secret-type"))
			hasKind = hasKind || hasWord && argoCDKind.Match(text)
		})
		in.mayDefine = in.IsPartial || hasGroup && hasKind
		return in, nil
	})
	return found
}

// renderOrDefer renders all that the walk needs in order to go on.
func (w *walk) renderOrDefer(n *node) {
	if n.State != "" {
		if app := cmp.Or(n.app, n.template()); w.keepsOutput && app != nil {
			n.inputs = inputs{Inputs: w.renderer.LikelyInputs(w.ctx, app), mayDefine: true}
		}
		return
	}
	if w.keepsOutput {
		n.inputs = w.inputsOf(n.app, n.instanceName())
	}
	if w.defers && !n.inputs.mayDefine {
		n.State, n.isDeferred = Rendered, true
		return
	}
	w.render(n)
}

// mentions reports whether a text has a name, other than as a part of a longer one.
func mentions(text []byte, name string) bool {
	isInName := func(i int) bool {
		return i >= 0 && i < len(text) && ('0' <= text[i] && text[i] <= '9' || 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z')
	}
	for from := 0; ; from++ {
		i := bytes.Index(text[min(from, len(text)):], []byte(name))
		if i < 0 || name == "" {
			return false
		}
		from += i
		// In JSON, a line of values starts after \n.
		if isEscape := from > 1 && text[from-2] == '\\'; (!isInName(from-1) || isEscape) && !isInName(from+len(name)) {
			return true
		}
	}
}

// isReached reports whether the two sides may differ.
func (p *pair) isReached() bool {
	return p.old == nil || p.next == nil || p.old.inputs.Digest != p.next.inputs.Digest || p.isAtRisk ||
		p.old.State != p.next.State || !reflect.DeepEqual(p.old.app, p.next.app)
}

// renderReached renders both sides of what may differ, and then whatever else may bear on that.
func (c *comparison) renderReached() error {
	reached := slices.DeleteFunc(slices.Clone(c.pairs), func(p *pair) bool { return !p.isReached() })
	if err := c.renderPairs(reached); err != nil || !c.head.defers {
		return err
	}
	edits := slices.Concat(slices.Collect(parallel.Map(slices.Values(reached), (*pair).edits))...)
	// The CRDs come first, since they say which kinds have namespaces.
	if err := c.renderMentioning(definers(reached, edits)); err != nil {
		return err
	}
	return c.renderMentioning(c.neighbours(reached, edits))
}

func (c *comparison) renderPairs(pairs []*pair) error {
	var nodes []*node
	walkOf := map[*node]*walk{}
	for _, p := range pairs {
		for w, n := range map[*walk]*node{c.base: p.old, c.head: p.next} {
			if n != nil && n.isDeferred {
				nodes, walkOf[n] = append(nodes, n), w
			}
		}
	}
	return c.head.each(nodes, func(n *node) { walkOf[n].render(n) })
}

// An edit is an object whose manifest is not the same on both sides.
type edit struct {
	*order.Object
	app *argocd.Application
	// comesOrGoes is set unless it is the same object with other fields.
	comesOrGoes bool
}

func (p *pair) edits() (edits []edit) {
	sides := [2]map[string]any{{}, {}}
	for i, n := range p.sides() {
		for _, m := range n.manifests() {
			sides[i][m.String()] = m.Node.Exact()
		}
	}
	allMove := p.isAtRisk || p.hasNewSettings()
	for i, n := range p.sides() {
		for _, o := range n.objects {
			other, isOnBoth := sides[1-i][o.String()]
			comesOrGoes := !isOnBoth || allMove
			if comesOrGoes || o.IsHook || !reflect.DeepEqual(other, sides[i][o.String()]) {
				edits = append(edits, edit{o, n.app, comesOrGoes})
			}
		}
	}
	return edits
}

// hasNewSettings reports whether the Application differs in more than its sources.
func (p *pair) hasNewSettings() bool {
	if p.old == nil || p.next == nil || p.old.app == nil || p.next.app == nil {
		return true
	}
	settings := func(n *node) []any {
		spec := n.app.Spec
		spec.Source, spec.Sources = nil, nil
		return []any{spec, n.app.Annotations, n.DefinedBy}
	}
	return !reflect.DeepEqual(settings(p.old), settings(p.next))
}

// A keyword is two words, both of which are in the inputs of an Application that matters.
type keyword [2]string

// definers returns the keywords of the CRDs and StorageClasses that decide what becomes of some objects.
func definers(reached []*pair, edits []edit) map[keyword]bool {
	keywords := map[keyword]bool{}
	define := func(kind health.GroupKind) {
		if group, _ := kind.Split(); !kinds.IsBuiltin(kind) && kind != argocd.ApplicationKind {
			keywords[keyword{group, "CustomResourceDefinition"}] = true
		}
	}
	for _, t := range edits {
		define(t.Kind)
		if t.Kind == "PersistentVolumeClaim" {
			keywords[keyword{"StorageClass", "provisioner"}] = true
		}
	}
	for _, p := range reached {
		if p.next != nil && p.next.app != nil && p.hasNewSettings() {
			for _, entry := range p.next.app.Spec.IgnoreDifferences {
				define(entry.GroupKind())
			}
		}
	}
	return keywords
}

// neighbours returns the keywords of the Applications that may hold one of some objects too, or need it.
func (c *comparison) neighbours(reached []*pair, edits []edit) map[keyword]bool {
	keywords, world := map[keyword]bool{}, c.newWorld()
	add := func(name string) { keywords[keyword{name, name}] = true }
	for _, t := range edits {
		_, kind := t.Kind.Split()
		group, _ := t.Defines.Split()
		switch id := world.ID(t.app, t.Object); {
		case t.Kind == order.NamespaceKind && t.comesOrGoes:
			add(t.Name)
		case t.Kind == order.CRDKind:
			add(group)
		// Whatever may hold an Application is rendered already.
		case !t.comesOrGoes || t.Kind == argocd.ApplicationKind:
		case id.Namespace == "":
			add(kind)
		default:
			add(id.Namespace)
		}
	}
	for _, p := range reached {
		for _, n := range p.sides() {
			if n.app != nil && p.hasNewSettings() {
				add(n.app.Spec.Destination.Namespace)
			}
		}
	}
	for _, name := range c.changedProjects() {
		add(name)
	}
	return keywords
}

func (c *comparison) changedProjects() (names []string) {
	all := func(w *walk) map[projectKey][]argocd.Project { return w.projects(slices.Concat(w.roots, w.nodes)) }
	before := all(c.base)
	for key, definitions := range all(c.head) {
		if !reflect.DeepEqual(before[key], definitions) {
			names = append(names, key.name)
		}
	}
	return names
}

func (c *comparison) renderMentioning(keywords map[keyword]bool) error {
	if len(keywords) == 0 {
		return nil
	}
	isWanted := func(p *pair) *pair {
		if p.next == nil || !p.next.isDeferred {
			return nil
		}
		isMentioned := map[string]bool{}
		see := func(text []byte) {
			for names := range keywords {
				for _, name := range names {
					isMentioned[name] = isMentioned[name] || mentions(text, name)
				}
			}
		}
		see([]byte(cmp.Or(p.next.app.Spec.Project, "default")))
		c.head.renderer.Inputs(c.head.ctx, p.next.app, p.next.instanceName(), see)
		for names := range keywords {
			if isMentioned[names[0]] && isMentioned[names[1]] {
				return p
			}
		}
		return nil
	}
	wanted := slices.Collect(parallel.Map(slices.Values(c.pairs), isWanted))
	return c.renderPairs(slices.DeleteFunc(wanted, func(p *pair) bool { return p == nil }))
}
