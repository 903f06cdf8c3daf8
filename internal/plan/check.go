package plan

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A Check is what gives a kind its health. The zero value is none.
type Check struct {
	Source Source `json:"source"`
	// Key is where argocd-cm has the script, if it was read from there.
	Key string `json:"key,omitempty"`
}

// A Source is who wrote a check.
type Source string

// The sources.
const (
	User       Source = "user"
	Hookhealth Source = "hookhealth"
	BuiltinGo  Source = "go"
	BuiltinLua Source = "lua"
)

func (b *builder) check(kind health.GroupKind) Check {
	check, isKnown := b.checks[kind]
	if !isKnown {
		check = b.findCheck(kind)
		b.checks[kind] = check
	}
	return check
}

// findCheck looks where Argo CD does: at a kind's own key, then at wildcards, and then
// among the built-in checks.
func (in Input) findCheck(kind health.GroupKind) Check {
	isBundled := in.AssumesBundle && health.IsBuiltin(kind)
	for _, config := range in.Configs {
		found := config.Lookup(kind)
		if slices.Contains(found, kind) || (len(found) > 0 && !isBundled) {
			return scriptCheck(config, found)
		}
	}
	shipped, isShipped := in.Builtin.Lookup(kind)
	switch {
	case isBundled:
		return Check{Source: Hookhealth}
	case !isShipped:
		return Check{}
	case shipped.Language == argocd.Go:
		return Check{Source: BuiltinGo}
	}
	return Check{Source: BuiltinLua}
}

// scriptCheck names every wildcard that matches, since Argo CD picks among them at random.
func scriptCheck(config argocd.Customizations, found []health.GroupKind) Check {
	source := Hookhealth
	keys := make([]string, len(found))
	for i, pattern := range found {
		entry := config[pattern]
		keys[i] = entry.HealthKey
		if entry.HealthKey == argocd.BlobKey {
			keys[i] += "[" + string(pattern) + "]"
		}
		if !generator.IsGenerated(entry.Health) {
			source = User
		}
	}
	return Check{Source: source, Key: strings.Join(keys, " or ")}
}
