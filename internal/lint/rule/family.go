package rule

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/internal/lint/finding"
)

// A Family is the rules that share a table in the manual.
type Family struct {
	Title string
	Rules []Info
}

// Info is a [Rule] without its check, so that rules for different subjects can
// stand in one list.
type Info struct {
	ID         string
	Severity   finding.Severity
	BreaksLoad bool
	Doc        string

	order int
}

// AnySet is a [Set] for any type of subject.
type AnySet interface {
	infos() []Info
}

// NewFamily lists the rules of some sets, in the manual's order.
func NewFamily(title string, sets ...AnySet) Family {
	var rules []Info
	for _, set := range sets {
		rules = append(rules, set.infos()...)
	}
	slices.SortFunc(rules, func(a, b Info) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.ID, b.ID))
	})
	// A rule that [For] has put in several sets is listed once.
	return Family{Title: title, Rules: slices.Compact(rules)}
}

func (s *Set[Subject]) infos() []Info {
	infos := make([]Info, len(s.rules))
	for i, r := range s.rules {
		infos[i] = Info{ID: r.ID, Severity: r.Severity, BreaksLoad: r.BreaksLoad, Doc: r.Doc, order: r.Order}
	}
	return infos
}
