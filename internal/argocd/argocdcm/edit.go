package argocdcm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An Edit collects changes to a [Source], which [Edit.Apply] makes together.
type Edit struct {
	source *Source
	batch  yamlfile.Batch
}

// Edit starts a set of changes.
func (s *Source) Edit() *Edit { return &Edit{source: s} }

// IsEmpty reports whether there is nothing to apply.
func (e *Edit) IsEmpty() bool { return e.batch.Len() == 0 }

// Apply changes the file. The Source goes on showing the old content; see [Source.Again].
func (e *Edit) Apply() error { return e.batch.Apply() }

// SetKey writes a key of argocd-cm.
func (e *Edit) SetKey(key, value string) { e.batch.Set(e.source.place(key), yamlfile.String(value)) }

// SetScript writes the script for a kind, or into the blob for a glob.
func (e *Edit) SetScript(gk health.GroupKind, script string) {
	node, isInBlob := e.source.field(argocd.Health, gk)
	if e.source.Form == Operator && !isInBlob && !e.source.hasKey(argocd.Health, gk) {
		e.batch.Append(e.source.healthChecks(), operatorItem(gk, "check", yamlfile.String(script)))
		return
	}
	e.batch.Set(node, yamlfile.String(script))
}

// SetOpenLibs writes a kind's useOpenLibs. The operator has no field for it, so
// there it goes under extraConfig.
func (e *Edit) SetOpenLibs(gk health.GroupKind, open bool) {
	node, isInBlob := e.source.field(argocd.UseOpenLibs, gk)
	if isInBlob {
		e.batch.Set(node, yamlfile.Bool(open))
		return
	}
	e.batch.Set(node, yamlfile.String(strconv.FormatBool(open)))
}

// AddIgnored adds items to a kind's ignore list.
func (e *Edit) AddIgnored(list *IgnoreList, items []Ignored) {
	// The operator hides the blob's */* as soon as resourceIgnoreDifferences is set. So a
	// new list goes there only beside others, and otherwise under extraConfig.
	s := e.source
	if s.Form == Operator && !list.Exists && !list.kind.IsGlob() && len(s.ignoreIdentifiers().Items()) > 0 {
		e.batch.Append(s.ignoreIdentifiers(), operatorItem(list.kind, "customization", newIgnore(items)))
		return
	}
	for _, item := range items {
		e.batch.Append(list.mapping.GetFold(item.List), yamlfile.String(item.Value))
	}
}

// A Removal is what to take out for one kind.
type Removal struct {
	// Scripts are strings that [Source.AllScripts] gave.
	Scripts  []*yamlfile.Node
	OpenLibs bool
	// Ignored are items to take out of List. With WholeList, it goes altogether.
	List      *IgnoreList
	Ignored   []Ignored
	WholeList bool
}

// Remove takes out what r names, and with it an entry of the blob or an item of the
// operator's that has nothing left.
func (e *Edit) Remove(gk health.GroupKind, r Removal) {
	nodes := slices.Clone(r.Scripts)
	if r.OpenLibs {
		node, _ := e.source.field(argocd.UseOpenLibs, gk)
		nodes = append(nodes, node)
	}
	if r.WholeList {
		nodes = append(nodes, r.List.node)
	} else if len(r.Ignored) > 0 {
		nodes = append(nodes, r.List.nodesOf(r.Ignored)...)
	}

	var inBlob []*yamlfile.Node
	for _, node := range nodes {
		switch {
		case e.source.Form == Operator && slices.Contains([]string{"check", "customization"}, node.Key()):
			e.batch.Remove(node.Parent())
		case node.Parent().Key() == string(gk):
			inBlob = append(inBlob, node)
		default:
			e.batch.Remove(node)
		}
	}
	if len(inBlob) > 0 && len(inBlob) == len(inBlob[0].Parent().Fields()) {
		inBlob = []*yamlfile.Node{inBlob[0].Parent()}
	}
	for _, node := range inBlob {
		e.batch.Remove(node)
	}
}

// RemoveNode takes out a key, or a field that [Source.EmptyHolders] gave.
func (e *Edit) RemoveNode(node *yamlfile.Node) { e.batch.Remove(node) }

// EmptyHolders returns the fields that an edit makes if it needs them, and that are
// written with nothing in them: the blob, and two fields of the operator's.
func (s *Source) EmptyHolders() []*yamlfile.Node {
	holders := []*yamlfile.Node{s.place(argocd.BlobKey)}
	if s.Form == Operator {
		holders = append(holders, s.healthChecks(), s.keys)
	}
	return slices.DeleteFunc(holders, func(n *yamlfile.Node) bool {
		return !n.Exists() || strings.TrimSpace(n.Text()) != "" || len(n.Items()) > 0 || len(n.Fields()) > 0
	})
}

// Again returns the source as it stands after an edit. It looks in the same place, since
// without its keys it may no longer show what it is.
func (s *Source) Again() *Source {
	root := s.Root.Again()
	switch s.Form {
	case Operator:
		return operator(root)
	case HelmValues:
		return chartValues(root)
	default:
		return configMap(root)
	}
}
