package kinds

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// A Verdict says how likely a name is to be a mistake.
type Verdict int

// The verdicts, from the least likely mistake to the most.
const (
	// Possible is a name that a kind could have.
	Possible Verdict = iota
	// LowerCase is a custom kind that starts in lower case, as a few real ones do.
	LowerCase
	// Plural is in lower case and ends in "s", like the name of a resource.
	Plural
	// Impossible is a name that no kind can have.
	Impossible
)

// UnknownGroup stands in a guess for a group that cannot be guessed.
const UnknownGroup = "FULL.GROUP"

// Misspelt returns what was probably meant, if no object can be of this kind.
func Misspelt(gk health.GroupKind) (meant health.GroupKind, ok bool) {
	meant, verdict := Guess(gk)
	return meant, verdict >= Plural
}

// Guess returns the kind that a name most likely stands for, which is the name
// itself if that is [Possible]. A wildcard is always possible.
func Guess(gk health.GroupKind) (health.GroupKind, Verdict) {
	if gk.IsGlob() || IsBuiltin(gk) {
		return gk, Possible
	}
	respelt := respell(unhyphenate(string(gk)))
	meant, verdict := capitalize(respelt)
	if respelt != gk {
		return meant, Impossible
	}
	return meant, verdict
}

// capitalize mends a kind that is written like the name of its resource.
func capitalize(gk health.GroupKind) (health.GroupKind, Verdict) {
	group, kind := gk.Split()
	if kind == "" || kind[0] < 'a' || kind[0] > 'z' {
		return gk, Possible
	}
	meant := strings.ToUpper(kind[:1]) + singular(kind)[1:]
	if known, ok := builtinNamed(kind); ok {
		_, meant = known.Split()
	}
	if singular(kind) != kind {
		return health.NewGroupKind(group, meant), Plural
	}
	return health.NewGroupKind(group, meant), LowerCase
}

func singular(word string) string {
	switch {
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case strings.HasSuffix(word, "sses"):
		return strings.TrimSuffix(word, "es")
	case strings.HasSuffix(word, "ss"), word == "s":
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// respell mends a name that no kind can have, and returns any other as it is.
func respell(gk health.GroupKind) health.GroupKind {
	writtenGroup, writtenKind := gk.Split()
	group, kind := Parse(string(gk)).Split()

	inLowerCase := strings.ToLower(writtenKind) == writtenKind
	isGroupAlone := writtenGroup == "" && strings.Contains(writtenKind, ".") && inLowerCase
	isWellFormed := strings.Contains(writtenGroup, ".") && !strings.ContainsAny(writtenKind, "./_")
	switch {
	case strings.EqualFold(writtenKind, "all"):
		return health.NewGroupKind(cmp.Or(writtenGroup, "*"), "*")
	case isGroupAlone && !IsBuiltinGroup(group):
		return health.NewGroupKind(writtenKind, "*")
	case isWellFormed && !IsBuiltinGroup(group):
		// Part of a real group can look like a version, which Parse would drop.
		group = writtenGroup
	case IsBuiltin(health.NewGroupKind(writtenKind, writtenGroup)):
		group, kind = writtenKind, writtenGroup
	}

	group = strings.ToLower(group)
	if group == "core" {
		group = ""
	}
	// The group of a custom resource has a dot, so any other must be Kubernetes' own.
	if !strings.Contains(group, ".") {
		return nearestBuiltin(group, kind)
	}
	// Such a group may have kinds that are newer than we know, so only a known name is moved.
	known, isKnown := builtinNamed(kind)
	if isKnown && IsBuiltinGroup(group) && !IsBuiltin(health.NewGroupKind(group, kind)) {
		return known
	}
	return health.NewGroupKind(group, kind)
}

// nearestBuiltin returns the kind of Kubernetes' own that is spelt most like
// this one. Failing that, it asks for the group in full.
func nearestBuiltin(group, kind string) health.GroupKind {
	written := health.NewGroupKind(group, kind)
	near, ok := suggest.Closest(written, builtinNames())
	if ok && strings.HasPrefix(string(near), group) {
		return near
	}
	if known, ok := builtinNamed(kind); ok {
		return known
	}
	if !IsBuiltinGroup(group) {
		return health.NewGroupKind(UnknownGroup, kind)
	}
	return written
}

// builtinNamed returns the kind of Kubernetes' own that has this name, in any case
// or in the plural.
func builtinNamed(name string) (health.GroupKind, bool) {
	for _, candidate := range builtinNames() {
		group, kind := candidate.Split()
		// The extensions group is no longer served, and its kinds have other homes.
		if group != "extensions" && (strings.EqualFold(kind, name) || strings.EqualFold(kind, singular(name))) {
			return candidate, true
		}
	}
	return "", false
}

// Builtin lists Kubernetes' own kinds in order. The list must not be changed.
func Builtin() []health.GroupKind { return builtinNames() }

var builtinNames = sync.OnceValue(func() []health.GroupKind { return slices.Sorted(maps.Keys(builtin())) })

var (
	// A group may have hyphens too, but neither before a capital nor after its last dot.
	hyphenBeforeCapital = regexp.MustCompile(`^([a-z0-9.-]+?)(?:[._/-]v\d+(?:(?:alpha|beta)\d+)?)?-([A-Z][A-Za-z0-9]*)$`)
	hyphenAfterDomain   = regexp.MustCompile(`^([a-z0-9.-]+\.[a-z]+)-([a-z0-9]+)$`)
)

// unhyphenate puts a slash in place of a hyphen between a group and a kind.
func unhyphenate(name string) health.GroupKind {
	name = hyphenBeforeCapital.ReplaceAllString(name, "$1/$2")
	return health.GroupKind(hyphenAfterDomain.ReplaceAllString(name, "$1/$2"))
}

var (
	apiVersion   = regexp.MustCompile(`(^|[._/])v\d+((alpha|beta)\d+)?[._/]`)
	groupAndKind = regexp.MustCompile(`^(?:(.*)[._/])?([^._/]+)$`)
)

// Parse reads a kind whether a dot, hyphen, underscore or slash separates it from its
// group, and drops any version. It returns a placeholder if there is no kind.
func Parse(name string) health.GroupKind {
	name = string(unhyphenate(name))
	parts := groupAndKind.FindStringSubmatch(apiVersion.ReplaceAllString(name, "$1"))
	if parts == nil {
		return "GROUP/KIND"
	}
	group := strings.ReplaceAll(strings.Trim(parts[1], "._/"), "_", ".")
	return health.NewGroupKind(group, parts[2])
}

var versionOfGroup = regexp.MustCompile(`(^|/)v\d+((alpha|beta)\d+)?$|/$`)

// GuessFields is [Guess] for a group and a kind that are written apart, where
// either can be a wildcard while the other is wrong.
func GuessFields(group, kind string) (health.GroupKind, Verdict) {
	meantGroup := versionOfGroup.ReplaceAllString(group, "")
	if meantGroup == "core" {
		meantGroup = ""
	}
	// Kubernetes has not served this group since 1.22.
	moved, ok := builtinNamed(kind)
	if ok && meantGroup == "extensions" {
		return moved, Impossible
	}
	meant := health.NewGroupKind(meantGroup, kind)
	verdict := Possible
	switch {
	case health.GroupKind(kind).IsGlob():
	case meant.IsGlob():
		meant, verdict = capitalize(meant)
	default:
		meant, verdict = Guess(meant)
	}
	// Guess reads a kind such as apps/Deployment as both, which Argo CD does not.
	guessedGroup, _ := meant.Split()
	if guessedGroup != group {
		verdict = Impossible
	}
	return meant, verdict
}
