package lint

import (
	"io"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocdcm"
	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/lint/installer"
	"github.com/hookhealth/hookhealth/internal/lint/keys"
	"github.com/hookhealth/hookhealth/internal/lint/kustomize"
	"github.com/hookhealth/hookhealth/internal/lint/manifest"
	"github.com/hookhealth/hookhealth/internal/lint/override"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/rulefile"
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
	hasPatch       bool
	err            error
}

// checkStream checks the documents of a stream in parallel, and joins their
// outcomes in order.
func checkStream(cluster rule.Cluster, name string, use kustomize.Use, r io.Reader) (outcome, error) {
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
		return checkDocument(cluster, name, use, p.doc)
	}

	var all outcome
	for one := range parallel.Map(pieces, check) {
		if one.err != nil {
			return outcome{}, one.err
		}
		all.findings = append(all.findings, one.findings...)
		all.objects = append(all.objects, one.objects...)
		all.manifests = append(all.manifests, one.manifests...)
		all.customizations = append(all.customizations, one.customizations...)
		all.checks = append(all.checks, one.checks...)
		all.scripts = append(all.scripts, one.scripts...)
		all.fluxKinds = append(all.fluxKinds, one.fluxKinds...)
		all.hasPatch = all.hasPatch || one.hasPatch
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
		return outcome{findings: rulefile.Check(check), checks: []rulefile.Summary{check.Summary()}}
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

	if kind != "" && node.Get("apiVersion").Exists() {
		object := manifest.Read(ctx, node)
		o.findings = append(o.findings, manifest.Check(object)...)
		if ctx.Use == kustomize.Patch {
			o.hasPatch = true
		} else {
			summary := object.Summary()
			o.objects = append(o.objects, summary)
			o.manifests = append(o.manifests, plan.Manifest{Object: summary.Object, Pos: node.Pos()})
		}
		// Findings in the argocd-cm that this object may hold name the object too.
		ctx = object.Context
	}

	o.findings = append(o.findings, keys.CheckApplication(ctx, node)...)

	sources, err := argocdcm.Find(node)
	if err != nil {
		o.err = err
	}
	for _, source := range sources {
		o.checkConfig(ctx, source)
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
	for _, s := range config.Scripts() {
		o.findings = append(o.findings, script.Check(ctx, s, source.Form)...)
		o.scripts = append(o.scripts, override.Custom{
			At: config.PlaceOfKind(s.GroupKind), Kind: s.GroupKind, Script: s.Source, Defers: script.DefersToGo(s),
		})
	}
}
