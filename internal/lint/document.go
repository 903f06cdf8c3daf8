package lint

import (
	"io"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/kustomize"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/installer"
	"github.com/hookhealth/hookhealth/internal/lint/keys"
	"github.com/hookhealth/hookhealth/internal/lint/manifest"
	"github.com/hookhealth/hookhealth/internal/lint/override"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/rulefile"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/internal/lint/script"
	"github.com/hookhealth/hookhealth/internal/parallel"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An outcome is all that is kept of a document, so that memory stays small.
type outcome struct {
	findings       []finding.Finding
	objects        []manifest.Summary
	manifests      []plan.Manifest
	customizations []argocd.Customizations
	checks         []rulefile.Summary
	scripts        []override.Custom
	fluxKinds      []health.GroupKind
	crds           []crd.Definition
	pending        []pendingCheck
	hasPatch       bool
	err            error
	// onOldest is the outcome on the oldest Argo CD, if the linter has a twin for that.
	onOldest *outcome
}

// A pendingCheck runs the rules that need the CRDs, which may come later in the input.
// It keeps its document in memory, so only checks and ignore lists have one.
type pendingCheck func(schema.Known) []finding.Finding

// isEmpty reports whether the input was none of lint's business.
func (o *outcome) isEmpty() bool {
	return len(o.findings)+len(o.objects)+len(o.customizations)+len(o.checks) == 0 && !o.hasPatch
}

func (o *outcome) add(other *outcome) {
	o.findings = append(o.findings, other.findings...)
	o.objects = append(o.objects, other.objects...)
	o.manifests = append(o.manifests, other.manifests...)
	o.customizations = append(o.customizations, other.customizations...)
	o.checks = append(o.checks, other.checks...)
	o.scripts = append(o.scripts, other.scripts...)
	o.fluxKinds = append(o.fluxKinds, other.fluxKinds...)
	o.crds = append(o.crds, other.crds...)
	o.pending = append(o.pending, other.pending...)
	o.hasPatch = o.hasPatch || other.hasPatch
	if other.onOldest != nil {
		o.onOldest.add(other.onOldest)
	}
}

// checkStream checks the documents of a stream in parallel, and joins their
// outcomes in order.
func (l *Linter) checkStream(name string, use kustomize.Use, r io.Reader) (outcome, error) {
	type piece struct {
		doc *yamlfile.Document
		err error
	}
	pieces := func(yield func(piece) bool) {
		for doc, err := range yamlfile.Split(name, yamlfile.Limit(r)) {
			if !yield(piece{doc, err}) {
				return
			}
		}
	}
	check := func(p piece) outcome {
		if p.err != nil {
			return outcome{err: p.err}
		}
		one := checkDocument(l.cluster, name, use, p.doc)
		if l.oldest != nil && one.err == nil {
			one.onOldest = new(checkDocument(l.oldest.cluster, name, use, p.doc))
		}
		return one
	}

	all := outcome{onOldest: &outcome{}}
	for one := range parallel.Map(pieces, check) {
		if one.err != nil {
			return outcome{}, one.err
		}
		all.add(&one)
	}
	return all, nil
}

func checkDocument(cluster rule.Cluster, file string, use kustomize.Use, doc *yamlfile.Document) outcome {
	root, err := doc.Root()
	if err != nil {
		return outcome{err: err}
	}
	ctx := rule.NewContext(cluster, file, doc)
	ctx.Use = use
	if rulefile.Recognize(root) {
		check := rulefile.Read(ctx, doc, root)
		return outcome{findings: rulefile.Check(check), checks: []rulefile.Summary{check.Summary()}, pending: []pendingCheck{check.CheckSchemas}}
	}
	o := outcome{fluxKinds: rulefile.FluxKinds(file, doc, root)}
	o.checkNode(ctx, root)
	return o
}

// checkNode checks the root of a document, or an item of a list of objects. One
// node can be both an object and an argocd-cm.
func (o *outcome) checkNode(ctx rule.Context, node *yamlfile.Node) {
	kind := node.Get("kind").Text()
	items := node.Get("items")
	if strings.HasSuffix(kind, "List") && items.IsList() {
		for _, item := range items.Items() {
			o.checkNode(ctx, item)
		}
		return
	}

	isObject := kind != "" && node.Get("apiVersion").Exists()
	if isObject {
		object := manifest.Read(ctx, node)
		o.findings = append(o.findings, manifest.Check(object)...)
		if ctx.Use == kustomize.Patch {
			o.hasPatch = true
		} else {
			summary := object.Summary()
			o.objects = append(o.objects, summary)
			o.manifests = append(o.manifests, plan.Manifest{Object: summary.Object, Pos: node.Pos()})
			o.readCRD(kind, node)
		}
		// Findings in the argocd-cm that this object may hold name the object too.
		ctx = object.Context
	}

	o.findings = append(o.findings, keys.CheckApplication(ctx, node)...)
	if check := keys.ApplicationSchemas(ctx, node); check != nil {
		o.pending = append(o.pending, check)
	}

	sources, err := argocdcm.Find(node)
	if err != nil {
		o.err = err
	}
	for _, source := range sources {
		o.checkConfig(ctx, source)
	}
	// A part of argocd-cm may be meant as a patch.
	if !isObject && len(sources) == 0 {
		o.findings = append(o.findings, manifest.CheckDocument(manifest.Document{Context: ctx, Root: node})...)
	}
}

func (o *outcome) readCRD(kind string, node *yamlfile.Node) {
	if kind != crd.Kind {
		return
	}
	obj, _ := node.Decode().(map[string]any)
	if definition, ok := crd.Read(obj); ok {
		o.crds = append(o.crds, definition)
	}
}

func (o *outcome) checkConfig(ctx rule.Context, source *argocdcm.Source) {
	config := keys.Read(ctx, source)
	o.customizations = append(o.customizations, config.Loaded)
	o.findings = append(o.findings, keys.Check(config)...)
	o.findings = append(o.findings, installer.Check(ctx, source, config.Loaded)...)
	for _, s := range config.ActionScripts() {
		o.findings = append(o.findings, script.CheckAction(ctx, s)...)
	}
	o.pending = append(o.pending, func(known schema.Known) []finding.Finding { return keys.CheckSchemas(config, known) })
	for _, s := range config.Scripts() {
		o.pending = append(o.pending, func(known schema.Known) []finding.Finding { return script.Check(ctx, s, source.Form, known) })
		o.scripts = append(o.scripts, override.Custom{
			At: config.PlaceOfKind(s.GroupKind), Kind: s.GroupKind, Script: s.Source, Defers: script.DefersToGo(s),
		})
	}
}
