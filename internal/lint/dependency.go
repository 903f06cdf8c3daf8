package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var deleteHookDependency = Rule{
	ID: "delete-hook-dependency", Severity: Error,
	Doc: "A delete hook needs a ServiceAccount, ConfigMap or Secret from the same file or folder that is gone by the time it runs. Across files it is a warning.",
}

type reference struct {
	kind health.GroupKind
	name string
}

// A provided object may be there for each phase of deletion, or not.
type provided struct {
	reference
	namespace, file       string
	preDelete, postDelete bool
}

// A needed object is a finding if every object of that name is gone in time.
type needed struct {
	reference
	namespace  string
	postDelete bool
	Finding
}

func (p *pass) noteProvided(m manifest) {
	if m.kind != "ServiceAccount" && m.kind != "ConfigMap" && m.kind != "Secret" {
		return
	}
	h := m.hook
	stays := !h.IsHook || h.Sync && !h.HookSucceeded
	kept := m.hasOption("Delete=false") || m.annotations["helm.sh/resource-policy"] == "keep"
	p.provided = append(p.provided, provided{
		reference: reference{m.kind, strings.Clone(m.name)}, namespace: strings.Clone(m.namespace), file: p.doc.Pos().File,
		preDelete: h.PreDelete || stays, postDelete: h.PostDelete || stays && kept,
	})
}

func (p *pass) noteNeeded(m manifest) {
	if !m.runs() && !m.Get("spec", "template", "spec", "containers").Exists() {
		return
	}
	phase := "PreDelete"
	if m.hook.PostDelete {
		phase = "PostDelete"
	}
	eachReference(m.Get("spec"), func(kind health.GroupKind, name *yamlfile.Node) {
		message := fmt.Sprintf("the %s %s is gone by the time this %s hook runs, so its Pod never starts and the Application never finishes deleting", kind, name.Text(), phase)
		fix := fmt.Sprintf("give the hook a %s of its own that is a %s hook too", kind, phase)
		if f, ok := p.finding(deleteHookDependency, name.Pos(), message, fix); ok {
			p.needed = append(p.needed, needed{reference{kind, name.Text()}, m.namespace, m.hook.PostDelete, f})
		}
	})
}

// references maps each field of a Pod spec that names another object to its kind.
var references = map[string]health.GroupKind{
	"serviceAccountName": "ServiceAccount", "serviceAccount": "ServiceAccount",
	"configMap": "ConfigMap", "configMapRef": "ConfigMap", "configMapKeyRef": "ConfigMap",
	"secret": "Secret", "secretRef": "Secret", "secretKeyRef": "Secret",
}

// eachReference searches at any depth, which covers a Workflow's templates too.
func eachReference(n *yamlfile.Node, visit func(health.GroupKind, *yamlfile.Node)) {
	for _, child := range slices.Concat(n.Fields(), n.Items()) {
		kind, ok := references[child.Key()]
		switch {
		case !ok:
			eachReference(child, visit)
		case child.Get("optional").Decode() == true:
		case kind == "ServiceAccount":
			visit(kind, child)
		case child.Get("secretName").Exists():
			visit(kind, child.Get("secretName"))
		default:
			visit(kind, child.Get("name"))
		}
	}
}

func (f *facts) missingDependencies() (findings []Finding) {
	byName := map[reference][]provided{}
	for _, object := range f.provided {
		byName[object.reference] = append(byName[object.reference], object)
	}
	type once struct {
		reference
		hook, file string
	}
	reported := map[once]bool{}
	for _, need := range f.needed {
		defined, present, sameFile := false, false, false
		for _, object := range byName[need.reference] {
			if object.namespace == need.namespace || object.namespace == "" || need.namespace == "" {
				defined, sameFile = true, sameFile || object.file == need.File
				present = present || need.postDelete && object.postDelete || !need.postDelete && object.preDelete
			}
		}
		if !sameFile {
			need.Severity = Warning // the files may be two Applications
		}
		// Kubernetes makes the default account again.
		if key := (once{need.reference, need.Object, need.File}); defined && !present && !reported[key] && need.reference != (reference{"ServiceAccount", "default"}) {
			findings, reported[key] = append(findings, need.Finding), true
		}
	}
	return findings
}
