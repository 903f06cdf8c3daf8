package lint

import (
	"github.com/hookhealth/hookhealth/internal/lint/deadlock"
	"github.com/hookhealth/hookhealth/internal/lint/installer"
	"github.com/hookhealth/hookhealth/internal/lint/keys"
	"github.com/hookhealth/hookhealth/internal/lint/manifest"
	"github.com/hookhealth/hookhealth/internal/lint/override"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/rulefile"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/internal/lint/script"
)

// Families returns every rule, in the order of the manual.
func Families() []rule.Family {
	return []rule.Family{
		keys.Family(), installer.Family(), script.Family(), rulefile.Family(), schema.Family(), override.Family(),
		manifest.Family(), deadlock.Family(),
	}
}

// IsRetired reports whether a rule was in a release and is gone. Project files still
// switch it off.
func IsRetired(id string) bool { return id == "fails-open" }

// IDs returns the ID of every rule.
func IDs() []string {
	var ids []string
	for _, family := range Families() {
		for _, r := range family.Rules {
			ids = append(ids, r.ID)
		}
	}
	return ids
}
