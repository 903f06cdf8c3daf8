package keys

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var (
	// keyPrefix matches "resource.customizations.", however it is spelt.
	keyPrefix = regexp.MustCompile(`^[^.]*\.[^._-]*[._-]?`)
	// misplacedField matches what Argo CD takes for the kind in a key such as
	// health.lua.batch_Job or health.useOpenLibs.batch_Job.
	misplacedField = regexp.MustCompile(`^((?:lua\.|useOpenLibs\.)+)([^.].*)$`)
)

func renameTo(key string) string {
	return "rename the key to " + key
}

// meantKey guesses the key that a broken one stands for.
func meantKey(key string) string {
	rest := keyPrefix.ReplaceAllString(key, "")
	if rest == "" {
		return argocd.BlobKey
	}
	field, kind := cutField(rest)
	if kind == "" {
		return fmt.Sprintf("%s.%s.GROUP_KIND", argocd.BlobKey, field)
	}
	return argocd.Key{Field: field, GroupKind: meantKind(kind)}.String()
}

// meantKind guesses the kind that the end of a broken key stands for.
func meantKind(text string) health.GroupKind {
	parsed := kinds.Parse(text)
	meant, isMisspelt := kinds.Misspelt(parsed)
	if !isMisspelt || meant.IsGlob() {
		return parsed
	}
	return meant
}

// cutField splits what follows a key's prefix into the field and the kind. If it
// starts with nothing like a field, it is all taken for the kind of a health check.
func cutField(text string) (field argocd.Field, kind string) {
	word := text
	i := strings.IndexAny(text, "._-")
	if i >= 0 {
		word, kind = text[:i], text[i+1:]
	}
	if near, ok := suggest.Closest(argocd.Field(word), argocd.Fields()); ok {
		return near, strings.TrimPrefix(kind, "lua.")
	}
	if strings.HasPrefix(strings.ToLower(word), "health") {
		return argocd.Health, kind
	}
	return argocd.Health, text
}
