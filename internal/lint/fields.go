package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var (
	unknownField = Rule{ID: "unknown-field", Severity: Warning, Doc: "A field that Argo CD or the operator does not know, such as `jsonPointer`, or `name` in an ignore list."}
	duplicateKey = Rule{ID: "duplicate-key", Severity: Warning, Doc: "A key or field stands twice, and only the last counts."}
	shadowed     = Rule{ID: "shadowed", Severity: Warning, Doc: "A key hides entries of an ignore list in the blob or in the operator's own fields. A hidden script is a note."}
)

// checkFields is for the mappings that Argo CD reads without regard to case.
func (p *pass) checkFields(mapping *yamlfile.Node, known ...string) {
	p.checkDuplicates(mapping, true)
	for _, field := range mapping.Fields() {
		if slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, field.Key()) }) {
			continue
		}
		message, fix := fmt.Sprintf("the field %q is unknown, and has no effect", field.Key()), suggest.From(field.Key(), known)
		switch {
		case slices.Contains(known, "jsonPointers") && slices.Contains([]string{"name", "namespace"}, field.Key()):
			message += ", so this applies to every object of the kind"
			fix = "to ignore fields of one object, use spec.ignoreDifferences in its Application"
		case slices.Contains(known, "check") && strings.EqualFold(field.Key(), string(argocd.UseOpenLibs)):
			fix = "set resource.customizations.useOpenLibs.GROUP_KIND in spec.extraConfig"
		}
		p.report(unknownField, field.Pos(), message, fix)
	}
}

func (p *pass) checkDuplicates(mapping *yamlfile.Node, anyCase bool) {
	normalize := strings.Clone
	if anyCase {
		normalize = strings.ToLower
	}
	for _, again := range mapping.Repeats(normalize) {
		p.report(duplicateKey, again.Pos(), fmt.Sprintf("%s is set twice, and only one counts", again.Key()), keepOne)
	}
}

const keepOne = "keep one, with the content of both"

// checkRepeats finds a field that is written twice for one kind.
func (c *cm) checkRepeats() {
	earlier := map[argocd.Key]setting{}
	for _, s := range c.settings {
		old, repeated := earlier[s.Key]
		earlier[s.Key] = s
		if !repeated || s.inBlob {
			continue
		}
		line := s.node.Pos().Line
		switch {
		case !old.inBlob && old.node.Key() == s.node.Key():
			if s.node.Key() != s.String() || slices.ContainsFunc(s.node.Parent().Repeats(strings.Clone), func(n *yamlfile.Node) bool { return n.Key() == s.node.Key() }) {
				c.report(duplicateKey, s.node.Pos(), fmt.Sprintf("%s is set twice, and only this one counts", s.Key), keepOne)
			}
		case s.Field == argocd.IgnoreDifferences || s.Field == argocd.IgnoreResourceUpdates:
			if lost := slices.DeleteFunc(ignored(old), func(item string) bool { return slices.Contains(ignored(s), item) }); len(lost) > 0 {
				c.report(shadowed, old.node.Pos(), fmt.Sprintf("the key on line %d replaces this list, so %s is not ignored", line, lost[0]),
					"move these entries to that key")
			}
		default:
			c.report(shadowed.as(Note), old.node.Pos(), fmt.Sprintf("the key on line %d replaces this", line), "remove one of the two")
		}
	}
}

func ignored(s setting) (items []string) {
	for _, list := range s.structure().Fields() {
		for _, item := range list.Items() {
			items = append(items, item.Text())
		}
	}
	return items
}
