package eval

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/hookhealth/hookhealth/health"
)

// maxExamples is how many objects a group names.
const maxExamples = 3

// A Summary counts comparisons. Its size grows with the kinds, not the objects.
type Summary struct {
	Changed, Unchanged, Unanswered int
	// NoHealth counts the unchanged objects that have no health on either side.
	NoHealth int
	// Unreadable counts the files and documents that could not be read.
	Unreadable int

	changes map[Change]*ChangeGroup
	gaps    map[gapKey]*GapGroup
}

// A Change is a kind, and the [Answer.Label] of each side.
type Change struct {
	GroupKind     health.GroupKind
	Before, After string
}

// A ChangeGroup is the objects with the same change.
type ChangeGroup struct {
	Change
	Count int
	// Consequences counts the objects that have each consequence.
	Consequences map[string]int
	// Examples are the first few objects.
	Examples []Comparison
}

// A Side is one side of a comparison, or both.
type Side string

// The sides.
const (
	BeforeSide Side = "before"
	AfterSide  Side = "after"
	BothSides  Side = "both"
)

// A GapGroup is the objects of one kind that are unanswered with the same fix.
type GapGroup struct {
	Group string `json:"group,omitempty"`
	Kind  string `json:"kind"`
	Side  Side   `json:"side"`
	Count int    `json:"count"`
	// Example is the first object, as namespace/name. The reason is that object's.
	Example string `json:"example"`
	Gap
}

// GroupKind returns the objects' kind.
func (g GapGroup) GroupKind() health.GroupKind { return health.NewGroupKind(g.Group, g.Kind) }

// A gapKey leaves out the reason, which may quote the object.
type gapKey struct {
	groupKind health.GroupKind
	side      Side
	fix       string
}

// Total returns how many objects were compared.
func (s *Summary) Total() int { return s.Changed + s.Unchanged + s.Unanswered }

// Add counts a comparison.
func (s *Summary) Add(c Comparison) {
	switch {
	case !c.Answered():
		s.Unanswered++
		s.addGaps(c)
	case c.Changed():
		s.Changed++
		s.addChange(c)
	case c.After.NoHealth:
		s.Unchanged++
		s.NoHealth++
	default:
		s.Unchanged++
	}
}

func (s *Summary) addChange(c Comparison) {
	if s.changes == nil {
		s.changes = map[Change]*ChangeGroup{}
	}
	change := Change{health.NewGroupKind(c.Group, c.Kind), c.Before.Label(), c.After.Label()}
	group := s.changes[change]
	if group == nil {
		group = &ChangeGroup{Change: change, Consequences: map[string]int{}}
		s.changes[change] = group
	}
	group.Count++
	for _, consequence := range c.Consequences {
		group.Consequences[consequence]++
	}
	if len(group.Examples) < maxExamples {
		group.Examples = append(group.Examples, c)
	}
}

func (s *Summary) addGaps(c Comparison) {
	if c.Before.Gap == c.After.Gap {
		s.addGap(c, BothSides, c.After.Gap)
		return
	}
	if !c.Before.Known() {
		s.addGap(c, BeforeSide, c.Before.Gap)
	}
	if !c.After.Known() {
		s.addGap(c, AfterSide, c.After.Gap)
	}
}

func (s *Summary) addGap(c Comparison, side Side, gap Gap) {
	if s.gaps == nil {
		s.gaps = map[gapKey]*GapGroup{}
	}
	key := gapKey{health.NewGroupKind(c.Group, c.Kind), side, gap.Fix}
	if s.gaps[key] == nil {
		s.gaps[key] = &GapGroup{Group: c.Group, Kind: c.Kind, Side: side, Example: path.Join(c.Namespace, c.Name), Gap: gap}
	}
	s.gaps[key].Count++
}

// Changes returns the groups of changed objects. Those that alter a sync come
// first, and then the larger.
func (s *Summary) Changes() []*ChangeGroup {
	altersSync := func(g *ChangeGroup) int { return min(len(g.Consequences), 1) }
	return slices.SortedFunc(maps.Values(s.changes), func(a, b *ChangeGroup) int {
		return cmp.Or(
			cmp.Compare(altersSync(b), altersSync(a)), cmp.Compare(b.Count, a.Count),
			cmp.Compare(a.GroupKind, b.GroupKind), cmp.Compare(a.Before, b.Before), cmp.Compare(a.After, b.After))
	})
}

// Gaps returns the groups of unanswered objects. Those with the same fix are
// together, and the base's come first. An object is in two groups if its sides
// have different gaps.
func (s *Summary) Gaps() []*GapGroup {
	order := []Side{BothSides, BeforeSide, AfterSide}
	return slices.SortedFunc(maps.Values(s.gaps), func(a, b *GapGroup) int {
		return cmp.Or(
			cmp.Compare(slices.Index(order, a.Side), slices.Index(order, b.Side)), cmp.Compare(a.Fix, b.Fix),
			cmp.Compare(b.Count, a.Count), cmp.Compare(a.GroupKind(), b.GroupKind()))
	})
}
