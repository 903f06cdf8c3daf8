package gitops

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/machine/program"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A definition is the manifest of an Application or an ApplicationSet.
type definition struct {
	kube.Object
	rule.Context
}

// A node is a root, an Application, or a set that did not give all of its Applications.
type node struct {
	Entry
	// app is nil for all but an Application that can be read.
	app *argocd.Application
	// definition is in the rendering of holder. A root has neither.
	definition definition
	holder     *node
	// parent is what the walk came from. It differs from holder for a root's Application that another has taken over.
	parent *node
	// group is the same for the nodes that are known to be in one installation.
	group string
	// area is the folder in which the search has found a root.
	area string
	// host is the cluster that its Argo CD runs in. It is "" for the one that the roots are applied to.
	host string
	// isGuess is set for a chart that was rendered with values that nobody may use.
	isGuess bool
	// mayHaveFailed is set for one under such a chart, which is skipped only because the values may be to blame.
	mayHaveFailed bool
	// isRepeat is set if the very same Application came before.
	isRepeat bool
	// synced is a root's Application as another syncs it, once such a one is found.
	synced *node

	*rendering
	err error

	// The rest is set only in a comparison. A deferred Application is not rendered yet, and holds no other.
	inputs     inputs
	isDeferred bool
	// live and pruned are as in [lint.Options].
	live   lint.Facts
	pruned map[kube.ID]bool
}

// defaultNamespace is where Argo CD is, unless a root says otherwise.
const defaultNamespace = "argocd"

func (n *node) isRoot() bool { return n.Kind == RootKind }

func (n *node) root() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

func (n *node) subject() string {
	if n.isRoot() {
		return n.Name
	}
	return string(n.Kind) + "/" + n.Name
}

func (n *node) isCalled(name string) bool {
	return n.Kind == ApplicationKind && name != "" && (n.Name == name || n.Namespace+"/"+n.Name == name)
}

// A name is what two Applications of one installation cannot share.
type name struct{ group, host, namespace, name string }

func (n *node) name() name { return name{n.group, n.host, n.Namespace, n.Name} }

// instanceName is how Argo CD names an Application to its tools.
func (n *node) instanceName() string {
	first := n
	for !first.parent.isRoot() && first.parent.host == n.host {
		first = first.parent
	}
	if first.Namespace == n.Namespace || n.Namespace == defaultNamespace {
		return n.Name
	}
	return n.Namespace + "_" + n.Name
}

// manifest returns the node in which an Application's fields are written.
func (n *node) manifest() *yamlfile.Node {
	if n.definition.Kind == argocd.ApplicationSetKind && n.Kind == ApplicationKind {
		return n.definition.Node.Get("spec", "template")
	}
	return n.definition.Node
}

// child returns the node of something that the rendering of n defines.
func (n *node) child(d definition, host string) *node {
	_, kind := d.Kind.Split()
	c := &node{definition: d, holder: n, parent: n, group: n.group, host: host, rendering: &rendering{}}
	c.Entry = Entry{Kind: Kind(kind), Name: d.Name, Namespace: cmp.Or(d.Namespace, n.namespaceOfObjects()), DefinedBy: n.subject()}
	if n.isRoot() {
		c.DefinedBy = d.File
	}
	return c
}

func (n *node) namespaceOfObjects() string {
	if n.app == nil {
		return defaultNamespace
	}
	return cmp.Or(n.app.Spec.Destination.Namespace, defaultNamespace)
}

// readApplication fills in a node from an unstructured Application.
func (n *node) readApplication(object kube.Fields) {
	n.Kind, n.Name = ApplicationKind, cmp.Or(object.Text("metadata", "name"), object.Text("metadata", "generateName"))
	app := &argocd.Application{}
	if err := kube.Convert(map[string]any{"metadata": object["metadata"], "spec": object["spec"]}, app); err != nil {
		n.fail(err)
		return
	}
	app.Name, app.Namespace = n.Name, n.Namespace
	if n.app = app; n.Name == "" {
		n.fail(errors.New("it has no name"))
	}
}

// fail sets the state that an error stands for.
func (n *node) fail(err error) {
	n.err, n.State, n.Reason = err, Failed, redact.Text(err.Error())
	if unknown, isUnknown := errors.AsType[source.UnknownError](err); isUnknown {
		n.State, n.Reason, n.IsExcused = Skipped, redact.Text(unknown.Reason), unknown.IsOffline
	} else if errors.As(err, &program.MissingError{}) {
		n.State = Skipped
	} else if root := n.root(); root != n && root.isGuess {
		n.State, n.mayHaveFailed = Skipped, true
		n.Reason = fmt.Sprintf("with the default values of %s, %s; %s", root.Name, n.Reason, giveValues)
	}
}
