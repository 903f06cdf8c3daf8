package gitops

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/repository"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A rendering is what is kept of an Application's manifests. As a rule they themselves are not, since
// they are large and hold Secrets.
type rendering struct {
	files, notes []string
	// origins has that of each file that a finding may name.
	origins map[string]render.Origin

	// objects are those that Argo CD holds, replaced those that it drops for a later namesake, and all has both.
	objects, replaced, all []*order.Object
	// manifests are those of objects, and are kept only on request.
	manifests []map[string]any
	// onOldest has the facts on the oldest Argo CD, if the version is only assumed.
	facts, onOldest lint.Facts
	findings        []finding.Finding

	definitions []definition
	projects    map[string]argocd.Project
	clusters    []argocd.Cluster
	// repositories has the URLs that Secrets give to each project.
	repositories map[string][]string
}

// A reading says whose manifests are read. A root has no Application, and of its objects only Argo CD's own kinds count.
type reading struct {
	app            *argocd.Application
	server         string
	keepsManifests bool
}

// read takes the result of a render.
func (r *Reader) read(out render.Output, failure error, as reading) (*rendering, error) {
	k := &rendering{
		files: out.Files, notes: out.Notes, origins: map[string]render.Origin{},
		projects: map[string]argocd.Project{}, repositories: map[string][]string{},
	}
	if failure != nil {
		return k, failure
	}
	options := r.Lint
	options.Application = as.app
	var excluded []string
	isLeftOut := func(o kube.Object) bool {
		if as.app == nil || !r.Exclusions.Has(o.Kind, as.server) {
			return as.app == nil && !isArgoCDs(o)
		}
		excluded = append(excluded, o.Subject())
		return true
	}
	again := secondRender(out.Again)
	for doc, err := range documents(out.Parts, k.origins) {
		if err != nil {
			return &rendering{files: out.Files}, err
		}
		doc.Objects = slices.DeleteFunc(doc.Objects, isLeftOut)
		k.add(options, doc, again)
		for _, o := range doc.Objects {
			if as.keepsManifests {
				k.manifests = append(k.manifests, o.Node.Exact().(map[string]any))
			}
		}
	}
	if as.app != nil {
		k.dropReplaced(as.app.Spec.Destination.Namespace)
	}
	if excluded != nil {
		k.notes = append(k.notes, fmt.Sprintf("Argo CD's resource exclusions leave out %s of Application/%s",
			suggest.Some(excluded, 3), as.app.Name))
	}
	return k, nil
}

func (k *rendering) dropReplaced(destination string) {
	used, replacedBy := order.Distinct(k.all, destination)
	k.objects = used
	for i, o := range slices.Backward(k.all) {
		if replacedBy[o] == nil {
			continue
		}
		if k.replaced = slices.Insert(k.replaced, 0, o); k.manifests != nil {
			k.manifests = slices.Delete(k.manifests, i, i+1)
		}
	}
}

// documents yields those of some parts, and notes the origin of each.
func documents(parts []render.Part, origins map[string]render.Origin) iter.Seq2[render.Document, error] {
	return func(yield func(render.Document, error) bool) {
		for _, part := range parts {
			origins[part.Name] = part.Origin
			for doc, err := range part.Documents() {
				if fault, isInYAML := errors.AsType[*yamlfile.Error](err); errors.As(err, &yamlfile.LimitError{}) {
					err = source.Unknownf("%v", err)
				} else if isInYAML && !part.IsVerbatim {
					// The line is one of the output, which the user cannot see.
					err = yamlfile.Pos{File: part.Name}.Fault(fault.Problem, fault.Fix)
				}
				if !yield(doc, err) {
					return
				}
			}
		}
	}
}

// secondRender returns the objects of each name in their order, or nil if there was none.
func secondRender(parts []render.Part) (objects map[kube.ID][]kube.Object) {
	for doc := range documents(parts, map[string]render.Origin{}) {
		for _, o := range doc.Objects {
			if objects == nil {
				objects = map[kube.ID][]kube.Object{}
			}
			objects[o.ID] = append(objects[o.ID], o)
		}
	}
	return objects
}

func (k *rendering) add(options lint.Options, doc render.Document, again map[kube.ID][]kube.Object) {
	if options.Application == nil && len(doc.Objects) == 0 {
		return
	}
	// An argocd-cm in a string that is not YAML is Helm's to refuse, once its Application is rendered.
	facts, _ := options.Read(doc.Document)
	k.facts.Add(facts)
	if options.Version.IsAssumed() {
		facts, _ = options.OnOldest().Read(doc.Document)
		k.onOldest.Add(facts)
	}
	ctx := rule.NewContext(options.Cluster, doc.Document)
	ctx.Owner = options.Application
	for i, o := range doc.Objects {
		planned, ctx := order.Describe(options.Version, o), ctx.InObject(o.String())
		if k.all = append(k.all, planned); planned.IsSynced() {
			k.addArgoCDs(definition{o, ctx})
		}
		if doc.Loss != nil && i == 0 {
			k.findings = append(k.findings, rule.Check(repository.Family, repository.Loss{Context: ctx, Subject: o.Subject(), Fault: doc.Loss})...)
		}
		if again != nil && ctx.Owner != nil {
			unstable := repository.Unstable{Context: ctx, Object: o}
			if namesakes := again[o.ID]; len(namesakes) > 0 {
				unstable.Again, again[o.ID] = namesakes[0].Unstructured(), namesakes[1:]
			}
			k.findings = append(k.findings, rule.Check(repository.Family, unstable)...)
		}
	}
}

func secretType(o kube.Object) string {
	if o.Kind != "Secret" {
		return ""
	}
	return o.Node.Get("metadata", "labels", argocd.SecretTypeLabel).Text()
}

func isArgoCDs(o kube.Object) bool {
	return o.Kind == argocd.ApplicationKind || o.Kind == argocd.ApplicationSetKind || o.Kind == argocd.ProjectKind || secretType(o) != ""
}

// addArgoCDs keeps an object that tells Argo CD what to do.
func (k *rendering) addArgoCDs(d definition) {
	field := func(key string) string {
		decoded, _ := base64.StdEncoding.DecodeString(d.Node.Get("data", key).Text()) // A placeholder says nothing.
		return cmp.Or(d.Node.Get("stringData", key).Text(), string(decoded))
	}
	switch {
	case d.Kind == argocd.ApplicationKind, d.Kind == argocd.ApplicationSetKind:
		k.definitions = append(k.definitions, d)
	case d.Kind == argocd.ProjectKind:
		var project argocd.Project
		if kube.Convert(d.Node.Get("spec").Decode(), &project) == nil {
			k.projects[d.Name] = project
		}
	case secretType(d.Object) == "repository":
		k.repositories[field("project")] = append(k.repositories[field("project")], field("url"))
	case secretType(d.Object) == "cluster" && field("server") != "":
		cluster := argocd.Cluster{Name: field("name"), Server: field("server"), Project: field("project"), Annotations: d.Annotations()}
		if kube.Convert(d.Node.Get("metadata", "labels").Decode(), &cluster.Labels) == nil {
			k.clusters = append(k.clusters, cluster)
		}
	}
}
