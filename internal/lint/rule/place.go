package rule

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Place is where a problem is. It holds all that a finding needs from the
// document, so a rule about several objects can use it after the document is gone.
type Place struct {
	yamlfile.Pos
	// Object is Kind/namespace/name, if the file says.
	Object string

	source  string
	ignored []string
}

// Ignores reports whether a comment has switched a rule off here.
func (p Place) Ignores(id string) bool {
	return slices.Contains(p.ignored, id)
}
