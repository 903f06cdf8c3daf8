package keys

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const allKinds health.GroupKind = "*/*"

var (
	// keyPrefix matches "resource.customizations.", however it is spelt.
	keyPrefix = regexp.MustCompile(`^[^.]*(?:\.[^._-]*[._-]?)?`)
	// misplacedField matches what Argo CD takes for the kind in a key such as
	// health.lua.batch_Job or health.useOpenLibs.batch_Job.
	misplacedField = regexp.MustCompile(`^((?:(?:lua|useOpenLibs)(?:\.|$))+)([^.].*)?$`)
	// trailingField matches a field that stands after the kind, as it does in the blob.
	trailingField = regexp.MustCompile(`^(.+?)\.(health(?:\.lua)?(?:\.useOpenLibs)?|useOpenLibs|actions|ignore[A-Z]\w+|knownTypeFields)$`)
)

// meantKey guesses what a broken key with some value stands for. The kind is "" if it names none.
func meantKey(key string, value *yamlfile.Node) argocd.Key {
	rest := keyPrefix.ReplaceAllString(key, "")
	field, kind := cutField(rest)
	if parts := trailingField.FindStringSubmatch(rest); field == "" && parts != nil {
		field, kind = cutField(parts[2] + "." + parts[1])
	}
	if field == "" {
		field = fieldOf(value)
	}
	if parts := misplacedField.FindStringSubmatch(kind); parts != nil {
		if kind = parts[2]; strings.Contains(parts[1], string(argocd.UseOpenLibs)) {
			field = argocd.UseOpenLibs
		}
	}
	written := health.GroupKind(strings.ReplaceAll(kind, "_", "/"))
	if strings.Count(string(written), "/") > 1 {
		written = kinds.Parse(strings.TrimRight(kind, "_/"))
	}
	return argocd.Key{Field: field, GroupKind: meantKind(written)}
}

// meantKind guesses the kind or the glob that a name stands for, or returns "".
func meantKind(written health.GroupKind) health.GroupKind {
	_, last := written.Split()
	switch {
	case last == "" && !strings.Contains(string(written), "."):
		return ""
	case last == "":
		return written + "*"
	case !written.IsGlob():
		meant, _ := kinds.Guess(written)
		return meant
	case written == "*":
		return allKinds
	}
	group, kind := kinds.Parse(string(written)).Split()
	switch {
	case strings.EqualFold(kind, "all"):
		kind = "*"
	case last == string(written) && kind == strings.ToLower(kind) && !health.GroupKind(kind).IsGlob():
		// It is a group alone, as in *.example.com.
		group, kind = last, "*"
	}
	meant, _ := kinds.GuessFields(group, kind)
	return meant
}

// cutField splits what follows a key's prefix into the field and the kind. If it
// starts with nothing like a field, it is all taken for the kind.
func cutField(text string) (field argocd.Field, kind string) {
	word := text
	i := strings.IndexAny(text, "._-")
	if i >= 0 {
		word, kind = text[:i], text[i+1:]
	}
	if near, ok := suggest.Closest(argocd.Field(word), argocd.Fields()); ok {
		return near, kind
	}
	if strings.HasPrefix(strings.ToLower(word), "health") {
		return argocd.Health, kind
	}
	return "", text
}

// fieldOf returns the field that takes a value of this shape.
func fieldOf(value *yamlfile.Node) argocd.Field {
	structure := structureOf(value)
	if _, err := strconv.ParseBool(value.Text()); err == nil {
		return argocd.UseOpenLibs
	}
	switch {
	case hasAny(structure, ignoreListFields):
		return argocd.IgnoreDifferences
	case hasAny(structure, actionsFields):
		return argocd.Actions
	case structure.IsList():
		return argocd.KnownTypeFields
	}
	return argocd.Health
}

// structureOf returns the YAML inside a string, or else the value itself.
func structureOf(value *yamlfile.Node) *yamlfile.Node {
	if value.IsString() {
		if inner, err := value.Embedded(); err == nil {
			return inner
		}
	}
	return value
}

func hasAny(mapping *yamlfile.Node, fields []string) bool {
	return slices.ContainsFunc(fields, func(name string) bool { return mapping.GetFold(name).Exists() })
}

// isBlob reports whether some YAML is a map of kinds such as resource.customizations takes.
func isBlob(structure *yamlfile.Node) bool {
	entries := structure.Fields()
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(e *yamlfile.Node) bool { return !hasAny(e, blobFields()) })
}

func blobFields() (names []string) {
	for _, field := range argocd.Fields() {
		names = append(names, field.BlobName())
	}
	return names
}
