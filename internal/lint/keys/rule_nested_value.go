package keys

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

var nestedValueRule = rule.Rule[*setting]{
	ID:       "nested-value",
	Severity: finding.Error,
	Check:    checkNestedValue,
	Doc:      "A key that should hold the value itself holds `health.lua:`, another field of the blob, or a whole map of kinds.",
}

func checkNestedValue(s *setting) []rule.Problem {
	if !s.isNested {
		return nil
	}
	if isBlob(s.structure) && !s.structure.GetFold(s.Field.BlobName()).Exists() {
		return []rule.Problem{{
			At:      s.at(s.node),
			Message: fmt.Sprintf("%s cannot work: it holds a map of kinds, which only %s takes", s.name(), argocd.BlobKey),
			Fix:     s.moveToBlobKey(),
		}}
	}
	field := s.Field.BlobName()
	fix := fmt.Sprintf("remove the line with %s, and put what is under it directly under %s, after a |", field, s.node.Key())
	if s.typed && s.isIgnoreList() {
		fix = fmt.Sprintf("remove the line with %s, and put what is under it directly under %s", field, s.node.Key())
	}
	if opensLibraries(s.node) {
		fix += fmt.Sprintf("; replace %s with %s", argocd.UseOpenLibs.BlobName(), s.config.setOpenLibs(s.GroupKind))
	}
	return []rule.Problem{{
		At:      s.at(s.node),
		Message: fmt.Sprintf("%s cannot work: it holds a field %s, which only an entry of %s has", s.name(), field, argocd.BlobKey),
		Fix:     fix,
	}}
}

var (
	healthLine   = regexp.MustCompile(`(?m)^\s*["']?health\.lua["']?:(\s|$)`)
	openLibsLine = regexp.MustCompile(`(?m)^\s*["']?health\.lua\.useOpenLibs["']?: *true\b`)
)

// holdsBlobField reports whether a setting's value is inside the field that the blob has for it.
func holdsBlobField(s *setting) bool {
	switch {
	case s.Field == argocd.KnownTypeFields:
		// Argo CD cannot load that, which is the graver thing to say.
		return false
	case s.Field == argocd.Health && healthLine.MatchString(s.node.Text()):
		// A script that compiles has the line in a string or a comment.
		return !isLua(s.node.Text())
	}
	return s.structure.GetFold(s.Field.BlobName()).Exists() || isBlob(s.structure)
}

func isLua(text string) bool {
	_, err := lua.Compile(text, lua.Options{})
	return err == nil
}

func opensLibraries(value *yamlfile.Node) bool {
	return value.GetFold(argocd.UseOpenLibs.BlobName()).Text() == "true" || openLibsLine.MatchString(value.Text())
}

// isNested reports whether nested-value speaks of this value, so that no other rule need.
func (c *Config) isNested(value *yamlfile.Node) bool {
	return slices.ContainsFunc(c.nested, func(s *setting) bool { return s.node.Pos() == value.Pos() })
}
