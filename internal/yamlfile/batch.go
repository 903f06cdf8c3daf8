package yamlfile

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Batch is a set of edits that are made together, at about the cost of one. Each
// names its place as the file stands before [Batch.Apply].
type Batch struct{ changes []change }

// A change is one edit of a batch.
type change struct {
	at    *Node // where errors are placed
	path  []step
	value Value // nil for a removal
}

// Set writes v at a node's place, making any missing mappings on the way.
func (b *Batch) Set(n *Node, v Value) { b.changes = append(b.changes, change{n, n.path(), v}) }

// Append adds v to the end of a list, making the list if need be.
func (b *Batch) Append(n *Node, v Value) {
	b.changes = append(b.changes, change{n, append(n.path(), step{index: pastTheEnd, inList: true}), v})
}

// Remove takes a field out of its mapping, or an item out of its list, with any
// comment on its own lines. A collection that loses all is left as {} or [].
func (b *Batch) Remove(n *Node) { b.changes = append(b.changes, change{n, n.path(), nil}) }

// Len returns the number of edits that are waiting.
func (b *Batch) Len() int { return len(b.changes) }

// Apply makes all of the edits, or none, and leaves every other byte as it is. The result
// is parsed again, and Apply fails unless the edits are all that differs.
//
// Nodes keep showing the old content afterwards, but still name their places.
func (b *Batch) Apply() error {
	changes := b.changes
	b.changes = nil
	before := map[*Document]Document{}
	for len(changes) > 0 {
		var err error
		changes, err = applyDeepest(changes, before)
		if err != nil {
			for doc, saved := range before {
				*doc = saved
			}
			return err
		}
	}
	return nil
}

// applyDeepest edits the documents that are embedded most deeply, after saving them in
// before. It returns the other changes, and one for each string that holds such a document.
func applyDeepest(changes []change, before map[*Document]Document) ([]change, error) {
	deepest := 0
	byDocument := map[*Document][]change{}
	for _, c := range changes {
		deepest = max(deepest, c.at.doc.depth())
		byDocument[c.at.doc] = append(byDocument[c.at.doc], c)
	}
	var left []change
	for _, c := range changes {
		doc := c.at.doc
		if doc.depth() < deepest {
			left = append(left, c)
			continue
		}
		if _, isDone := before[doc]; isDone {
			continue
		}
		before[doc] = *doc
		if err := doc.apply(slices.SortedStableFunc(slices.Values(byDocument[doc]), keepingIndexes)); err != nil {
			return nil, err
		}
		if doc.host != nil && doc.text != before[doc].text {
			left = append(left, change{doc.host, doc.host.path(), String(doc.text)})
		}
	}
	return left, nil
}

func (d *Document) depth() int {
	if d.host == nil {
		return 0
	}
	return 1 + d.host.doc.depth()
}

// keepingIndexes orders changes so that none moves an item that a later one names:
// removals come last, the deepest first, and from the end of a list.
func keepingIndexes(a, b change) int {
	switch {
	case a.value != nil && b.value != nil:
		return 0
	case a.value != nil:
		return -1
	case b.value != nil:
		return 1
	}
	return cmp.Or(len(b.path)-len(a.path), b.path[len(b.path)-1].index-a.path[len(a.path)-1].index)
}

// apply makes changes to this document's own text. It tries the most readable way to
// write each of them at once, and if that does not read back right, one half at a time.
func (d *Document) apply(changes []change) error {
	want, err := d.valueAfter(changes)
	if err != nil || reflect.DeepEqual(decode(d.root), want) {
		return err
	}
	sites := d.sites(changes)
	switch {
	case d.become(d.rewritesOfAll(sites), want):
		return nil
	case len(sites) <= 1:
		return d.refusal(changes[0].at, sites)
	}
	for half := range slices.Chunk(sites, (len(sites)+1)/2) {
		var some []change
		for _, s := range half {
			some = append(some, s.changes...)
		}
		if err := d.apply(some); err != nil {
			return err
		}
	}
	return nil
}

// valueAfter returns what the document should decode to once it is changed.
func (d *Document) valueAfter(changes []change) (any, error) {
	tree := decode(d.root)
	for _, c := range changes {
		var ok bool
		if c.value == nil {
			tree, ok = without(tree, c.path)
		} else {
			tree, ok = assign(tree, c.path, c.value.decode())
		}
		if !ok {
			return nil, c.obstacle()
		}
	}
	// A block mapping at the root leaves nothing behind but comments.
	fields, isMap := tree.(map[string]any)
	if isMap && len(fields) == 0 && len(d.root.Content) > 0 && d.root.Style&yaml.FlowStyle == 0 {
		return nil, nil
	}
	return tree, nil
}

// obstacle blames the last written value on the way to a change that cannot be made.
func (c change) obstacle() error {
	n := c.at
	for !n.Exists() && n.parent != nil {
		n = n.parent
	}
	problem := "cannot write here: " + cmp.Or(n.Key(), "this") + " is not the mapping or list that it should be"
	// Such a space after a colon turns a mapping into a string.
	if strings.Contains(n.Text(), "\u00a0") {
		return n.Pos().Fault(problem, noBreakSpace)
	}
	return n.Pos().Fault(problem, "correct its value, or remove it")
}

// A site is a written node, with the changes that do one thing to it.
type site struct {
	siteKey
	holder  *yaml.Node
	depth   int
	changes []change
	value   Value               // what to replace or extend the node with
	removed map[*yaml.Node]bool // the values to take out of it
}

type siteKey struct {
	node   *yaml.Node
	action action
}

type action int

const (
	replacing action = iota
	extending
	removing
)

// sites groups changes by the node that they touch, in their order.
func (d *Document) sites(changes []change) []*site {
	var sites []*site
	known := map[siteKey]*site{}
	for _, c := range changes {
		path := c.path
		if c.value == nil {
			path = path[:len(path)-1]
		}
		node, holder, rest := locate(d.root, path)
		key := siteKey{node, extending}
		switch {
		case c.value == nil:
			key.action = removing
		case len(rest) == 0 && reflect.DeepEqual(decode(node), c.value.decode()):
			continue
		case len(rest) == 0:
			key.action = replacing
		}
		if known[key] == nil {
			known[key] = &site{siteKey: key, holder: holder, depth: len(path) - len(rest), removed: map[*yaml.Node]bool{}}
			sites = append(sites, known[key])
		}
		known[key].add(c, rest)
	}
	return sites
}

// add takes in a change, whose path goes on by rest from the site's node.
func (s *site) add(c change, rest []step) {
	s.changes = append(s.changes, c)
	switch s.action {
	case replacing:
		s.value = c.value
	case extending:
		s.value = join(s.value, nest(rest, c.value))
	case removing:
		value, _, _ := locate(s.node, c.path[len(c.path)-1:])
		s.removed[value] = true
	}
}

func (d *Document) rewrites(s *site) []rewrite {
	switch s.action {
	case replacing:
		return d.replace(s.node, s.holder, s.value)
	case extending:
		return d.extend(s.node, s.holder, s.value)
	default:
		return d.remove(s.node, s.holder, s.removed)
	}
}

// rewritesOfAll returns every way to edit a single site, or the best way to edit several.
func (d *Document) rewritesOfAll(sites []*site) []rewrite {
	if len(sites) == 1 {
		return d.rewrites(sites[0])
	}
	// Of two collections that end at one place, the inner one must get its lines first.
	innerFirst := func(a, b *site) int { return b.depth - a.depth }
	var all rewrite
	for _, s := range slices.SortedStableFunc(slices.Values(sites), innerFirst) {
		ways := d.rewrites(s)
		if len(ways) == 0 {
			return nil
		}
		all = append(all, ways[0]...)
	}
	return []rewrite{all}
}
