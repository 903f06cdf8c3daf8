package plan

import (
	"sort"

	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// placeFindings gives each finding to the object that it is about. A deletion shows
// only those about delete hooks in place, since the others are about the sync.
func (b *builder) placeFindings() (byObject map[*order.Object][]finding.Finding, elsewhere []finding.Finding) {
	type name struct{ file, object string }
	namesakes := map[name][]Manifest{}
	for _, m := range b.Manifests {
		key := name{m.Pos.File, m.String()}
		namesakes[key] = append(namesakes[key], m)
	}

	byObject = map[*order.Object][]finding.Finding{}
	for _, f := range b.Findings {
		o := objectAt(namesakes[name{f.File, f.Object}], f.Line)
		if o == nil || (b.isDeletion && !o.Hook.Delete()) {
			elsewhere = append(elsewhere, f)
		} else {
			byObject[o] = append(byObject[o], f)
		}
	}
	return byObject, elsewhere
}

// objectAt returns the manifest that holds a line, among some that are in order. A
// line before them all is in a YAML anchor, and is given to the first.
func objectAt(manifests []Manifest, line int) *order.Object {
	if len(manifests) == 0 {
		return nil
	}
	next := sort.Search(len(manifests), func(i int) bool { return manifests[i].Pos.Line > line })
	return manifests[max(next-1, 0)].Object
}
