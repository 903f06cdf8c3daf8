package lint

import (
	"cmp"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/installer"
	"github.com/hookhealth/hookhealth/internal/lint/keys"
	"github.com/hookhealth/hookhealth/internal/lint/manifest"
	"github.com/hookhealth/hookhealth/internal/lint/override"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/rulefile"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/internal/lint/script"
	"github.com/hookhealth/hookhealth/internal/lint/settings"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Facts are all that is kept of some documents, so that memory stays small. The zero value has none.
type Facts struct {
	// findings are those of the rules that need only one document.
	findings []finding.Finding
	objects  []manifest.Summary
	configs  []argocd.Customizations
	scripts  []override.Custom
	checks   []rulefile.Summary
	// fluxKinds has the kinds that Flux's healthCheckExprs cover, since --rules takes those too.
	fluxKinds []health.GroupKind
	crds      []crd.Definition
	// pending has a list for each document.
	pending  [][]pendingCheck
	hasPatch bool
}

// A pendingCheck runs the rules that need the CRDs, which may come later in the input.
// It keeps its document in memory, so only checks and ignore lists have one.
type pendingCheck func(schema.Known) []finding.Finding

// Add takes in the facts of later documents.
func (f *Facts) Add(other Facts) {
	f.findings = append(f.findings, other.findings...)
	f.objects = append(f.objects, other.objects...)
	f.configs = append(f.configs, other.configs...)
	f.scripts = append(f.scripts, other.scripts...)
	f.checks = append(f.checks, other.checks...)
	f.fluxKinds = append(f.fluxKinds, other.fluxKinds...)
	f.crds = append(f.crds, other.crds...)
	f.pending = append(f.pending, other.pending...)
	f.hasPatch = f.hasPatch || other.hasPatch
}

// IsEmpty reports whether the documents were none of lint's business.
func (f *Facts) IsEmpty() bool {
	return len(f.findings)+len(f.objects)+len(f.configs)+len(f.checks) == 0 && !f.hasPatch
}

// HasFindings reports whether a document has a fault by itself.
func (f *Facts) HasFindings() bool { return len(f.findings) > 0 }

// Config returns every argocd-cm in the documents as one, or nil if they hold none.
func (f *Facts) Config() argocd.Customizations { return argocd.Join(f.configs...) }

// Read runs the rules that need only one document. It fails if an argocd-cm is inside a string
// that is not valid YAML.
func (o Options) Read(doc kube.Document) (Facts, error) {
	r := reader{}
	ctx := rule.NewContext(o.Cluster, doc)
	ctx.Owner, ctx.IsRoot, ctx.IsLoose = o.owner(), o.IsRoot, doc.File.IsFound && o.Application == nil
	if rulefile.Recognize(doc.Root) {
		check := rulefile.Read(ctx, doc.Text, doc.Root)
		pending := [][]pendingCheck{{check.CheckSchemas}}
		return Facts{findings: rulefile.Check(check), checks: []rulefile.Summary{check.Summary()}, pending: pending}, nil
	}
	r.fluxKinds = rulefile.FluxKinds(ctx.File, doc.Text, doc.Root)
	for _, object := range doc.Objects {
		r.readObject(ctx, object)
	}
	for _, node := range doc.Others {
		// A part of argocd-cm may be meant as a patch.
		if hasConfig := r.readConfigs(ctx, node); !hasConfig && ctx.Use != kube.Marked {
			r.readIgnoreLists(ctx, node)
			r.findings = append(r.findings, rule.Check(manifest.Family, manifest.Document{Context: ctx, Root: node})...)
		}
	}
	if r.waiting != nil {
		r.pending = [][]pendingCheck{r.waiting}
	}
	return r.Facts, r.err
}

// ReadFault returns the facts of a file that cannot be read, given its text. There are none
// unless a rule objects, since folders hold all sorts of YAML.
func (o Options) ReadFault(file *kube.File, text string, fault *yamlfile.Error) Facts {
	return Facts{findings: o.enabled(rule.Check(keys.Family, keys.UnreadableFile{File: file, Text: text, Fault: fault}))}
}

// A reader gathers the facts of one document.
type reader struct {
	Facts
	waiting []pendingCheck
	err     error
}

func (r *reader) readObject(ctx rule.Context, object kube.Object) {
	o := manifest.Read(ctx, object)
	r.findings = append(r.findings, rule.Check(manifest.Family, o)...)
	r.findings = append(r.findings, settings.Check(o.Context, object)...)
	// An object can hold an argocd-cm too, and findings in that name the object.
	r.readIgnoreLists(o.Context, object.Node)
	r.readConfigs(o.Context, object.Node)
	if ctx.Use == kube.Patch {
		r.hasPatch = true
		return
	}
	r.objects = append(r.objects, o.Summary())
	if object.Kind != order.CRDKind {
		return
	}
	if definition, ok := crd.Read(object.Unstructured()); ok {
		r.crds = append(r.crds, definition)
	}
}

func (r *reader) readIgnoreLists(ctx rule.Context, node *yamlfile.Node) {
	r.findings = append(r.findings, keys.CheckApplication(ctx, node)...)
	if check := keys.ApplicationSchemas(ctx, node); check != nil {
		r.waiting = append(r.waiting, check)
	}
}

// readConfigs reports whether the node holds any argocd-cm.
func (r *reader) readConfigs(ctx rule.Context, node *yamlfile.Node) bool {
	sources, err := argocdcm.Find(node)
	r.err = cmp.Or(r.err, err)
	for _, source := range sources {
		config := keys.Read(ctx, source)
		r.configs = append(r.configs, config.Loaded)
		r.findings = append(r.findings, keys.Check(config)...)
		r.findings = append(r.findings, installer.Check(ctx, source, config.Loaded)...)
		for _, s := range config.ActionScripts() {
			r.findings = append(r.findings, script.CheckAction(ctx, s)...)
		}
		r.waiting = append(r.waiting, func(known schema.Known) []finding.Finding { return keys.CheckSchemas(config, known) })
		for _, s := range config.Scripts() {
			r.waiting = append(r.waiting, func(known schema.Known) []finding.Finding {
				return script.Check(ctx, s, config.Loaded, source.Form, known)
			})
			r.scripts = append(r.scripts, override.Custom{
				At: config.PlaceOfKind(s.GroupKind), Kind: s.GroupKind, Script: s.Source, Defers: script.DefersToGo(s),
			})
		}
	}
	return len(sources) > 0
}
