package gitops

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/hookhealth/hookhealth/health"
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
	// reread yields the manifest of each of all. It is nil unless the reader keeps its output.
	reread iter.Seq[manifest]
	// onOldest has the facts on the oldest Argo CD, if the version is only assumed.
	facts, onOldest lint.Facts
	findings        []finding.Finding

	definitions []definition
	projects    map[string]argocd.Project
	clusters    []argocd.Cluster
	// repositories has the URLs that Secrets give to each project.
	repositories map[string][]string
	// classes has the StorageClasses by name.
	classes map[string]kube.Fields
}

// A manifest is one that has been rendered.
type manifest struct {
	definition
	planned *order.Object
	// again is its namesake in a second render. isRandom is set if there was such a render, and it had none.
	again    *kube.Object
	isRandom bool
}

const classKind health.GroupKind = "storage.k8s.io/StorageClass"

// A reading says whose manifests are read. A root has no Application, and of its objects only Argo CD's own kinds count.
type reading struct {
	app    *argocd.Application
	server string
}

// read takes the result of a render.
func (r *Reader) read(out render.Output, failure error, as reading) (*rendering, error) {
	k := &rendering{
		files: out.Files, notes: out.Notes, origins: map[string]render.Origin{},
		projects: map[string]argocd.Project{}, repositories: map[string][]string{}, classes: map[string]kube.Fields{},
	}
	if failure != nil {
		return k, failure
	}
	options := r.Lint
	options.Application, options.IsRoot = as.app, as.app == nil
	var excluded []string
	isLeftOut := func(o kube.Object) bool {
		return as.app == nil && !isArgoCDs(o) || as.app != nil && r.Exclusions.Has(o.Kind, as.server)
	}
	again := secondRender(out.Again)
	for doc, err := range documents(out.Parts, k.origins) {
		if err != nil {
			return &rendering{files: out.Files}, err
		}
		for _, o := range doc.Objects {
			if as.app != nil && isLeftOut(o) {
				excluded = append(excluded, o.Subject())
			}
		}
		doc.Objects = slices.DeleteFunc(doc.Objects, isLeftOut)
		k.add(options, doc, again)
	}
	if as.app != nil {
		k.dropReplaced(as.app.Spec.Destination.Namespace)
	}
	if excluded != nil {
		k.notes = append(k.notes, fmt.Sprintf("Argo CD's resource exclusions leave out %s of Application/%s",
			suggest.Some(excluded, 3), as.app.Name))
	}
	if r.keepsOutput {
		k.reread = k.rereader(out, options.Cluster, isLeftOut)
	}
	return k, nil
}

// rereader keeps the text, which is a small part of what it takes parsed.
func (k *rendering) rereader(out render.Output, cluster rule.Cluster, isLeftOut func(kube.Object) bool) iter.Seq[manifest] {
	return func(yield func(manifest) bool) {
		rest, again := k.all, secondRender(out.Again)
		for doc := range documents(out.Parts, map[string]render.Origin{}) {
			for _, o := range slices.DeleteFunc(doc.Objects, isLeftOut) {
				m := manifest{definition: definition{o, rule.NewContext(cluster, doc.Document).InObject(o.String())}, planned: rest[0]}
				m.again = again.take(o.ID)
				if rest, m.isRandom = rest[1:], again != nil && m.again == nil; !yield(m) {
					return
				}
			}
		}
	}
}

// manifests returns those of the objects that Argo CD holds, if the output was kept.
func (k *rendering) manifests() []manifest {
	if k.reread == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(k.reread), func(m manifest) bool { return slices.Contains(k.replaced, m.planned) })
}

func (k *rendering) dropReplaced(destination string) {
	used, replacedBy := order.Distinct(k.all, destination)
	k.objects = used
	k.replaced = slices.DeleteFunc(slices.Clone(k.all), func(o *order.Object) bool { return replacedBy[o] == nil })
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

// namesakes has the objects of each name, in their order.
type namesakes map[kube.ID][]kube.Object

// take returns the next of a name, or nil.
func (n namesakes) take(id kube.ID) *kube.Object {
	left := n[id]
	if len(left) == 0 {
		return nil
	}
	n[id] = left[1:]
	return &left[0]
}

// secondRender returns nil if there was none.
func secondRender(parts []render.Part) (objects namesakes) {
	for doc := range documents(parts, map[string]render.Origin{}) {
		for _, o := range doc.Objects {
			if objects == nil {
				objects = namesakes{}
			}
			objects[o.ID] = append(objects[o.ID], o)
		}
	}
	return objects
}

func (k *rendering) add(options lint.Options, doc render.Document, again namesakes) {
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
		if o.Kind == classKind {
			k.classes[o.Name] = o.Unstructured()
		}
		if doc.Loss != nil && i == 0 {
			k.findings = append(k.findings, rule.Check(repository.Family, repository.Loss{Context: ctx, Subject: o.Subject(), Fault: doc.Loss})...)
		}
		if again != nil && ctx.Owner != nil {
			unstable := repository.Unstable{Context: ctx, Object: o}
			if namesake := again.take(o.ID); namesake != nil {
				unstable.Again = namesake.Unstructured()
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
