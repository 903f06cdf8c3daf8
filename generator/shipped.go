package generator

import (
	_ "embed" // for shipped.txt
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile/checksum"
)

// shipped lists the kind and the checksum of every script that one of hookhealth's own
// checks has ever compiled to, since a script does not say whose rules it came from.
// make generate adds today's. Users' files hold the others, so no line may go.
//
//go:embed shipped.txt
var shipped string

// Updates reports whether nothing of the user's is lost when next takes the place of
// a kind's script. That is so for any generated script, unless it came from the user's
// rules and next is hookhealth's own, as when the user forgot to name those rules.
func Updates(gk health.GroupKind, next, script string) bool {
	return IsGenerated(script) && (isShipped(gk, script) || !isShipped(gk, next))
}

func isShipped(gk health.GroupKind, script string) bool {
	_, body, _ := strings.Cut(script, "\n")
	return slices.Contains(strings.Split(shipped, "\n"), string(gk)+" "+checksum.Of(body))
}
