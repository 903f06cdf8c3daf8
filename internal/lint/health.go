package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/scripts"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

var (
	emptyScript          = Rule{ID: "empty-script", Severity: Warning, Doc: "A script is empty. That does not switch a check off: Argo CD goes on to its own."}
	strayOpenLibs        = Rule{ID: "stray-open-libs", Severity: Warning, Doc: "`useOpenLibs` is on another entry than the script's. With no script in the file at all, it is a note."}
	healthAll            = Rule{ID: "health-all", Severity: Warning, Doc: "`health.all` replaces the built-in check of every kind with a group, and misses the core kinds."}
	overlappingWildcards = Rule{ID: "overlapping-wildcards", Severity: Warning, Doc: "Two wildcards with different scripts cover the same kind, and Argo CD picks one at random."}
	wildcardUnsupported  = Rule{ID: "wildcard-unsupported", Severity: Warning, Doc: "`actions` and `knownTypeFields` take no wildcard."}
	badActions           = Rule{ID: "bad-actions", Severity: Error, Doc: "`actions` is invalid YAML, or its Lua does not compile. Argo CD finds out only when someone uses it."}
)

func (c *cm) checkHealthSetting(s setting) {
	switch at := s.node.Pos(); {
	case s.Field == argocd.Health && s.node.Text() == "" && !s.node.IsMap() && !s.node.IsList():
		c.report(emptyScript, at, "an empty script has no effect: Argo CD uses its built-in check, if it has one",
			`remove it; to switch a check off, write: return {status = "Healthy"}`)
	case s.Field == argocd.Health && s.GroupKind == "*/*":
		c.report(healthAll, s.name, "this replaces Argo CD's own checks for Deployments, Jobs and every other kind with a group, and never runs for core kinds",
			"name the groups that you mean, with wildcards under "+argocd.BlobKey)
	case s.Field == argocd.UseOpenLibs && c.loaded[s.GroupKind].UseOpenLibs && c.loaded[s.GroupKind].Health == "":
		c.reportStrayOpenLibs(s)
	case s.GroupKind.IsGlob() && (s.Field == argocd.Actions || s.Field == argocd.KnownTypeFields):
		c.report(wildcardUnsupported, at, fmt.Sprintf("this never applies: Argo CD looks %s up by exact kind", s.Field), "repeat it for each kind")
	case s.Field == argocd.Actions:
		c.checkActions(s)
	}
}

func (c *cm) reportStrayOpenLibs(s setting) {
	for _, other := range c.scripted() {
		if !c.loaded[other].UseOpenLibs && (argocd.Match(other, s.GroupKind) || argocd.Match(s.GroupKind, other)) {
			c.report(strayOpenLibs, s.node.Pos(), fmt.Sprintf("this opens nothing for the script under %s: it counts only on the script's own entry", other),
				fmt.Sprintf("set it for %s", other))
			return
		}
	}
	rule := strayOpenLibs.as(Note)
	if slices.ContainsFunc(c.scripted(), func(gk health.GroupKind) bool { return !c.loaded[gk].UseOpenLibs }) {
		rule = strayOpenLibs
	}
	c.report(rule, s.node.Pos(), fmt.Sprintf("this has no effect unless another file gives %s a script", s.GroupKind), "give it the same kind as the script, or remove it")
}

func (c *cm) scripted() (kinds []health.GroupKind) {
	for gk, entry := range c.loaded {
		if entry.Health != "" {
			kinds = append(kinds, gk)
		}
	}
	slices.Sort(kinds)
	return kinds
}

func (c *cm) checkWildcards() {
	var globs []setting
	for _, s := range c.settings {
		if s.Field != argocd.Health || !s.GroupKind.IsGlob() || s.node.Text() == "" {
			continue
		}
		for _, earlier := range globs {
			if earlier.GroupKind != s.GroupKind && earlier.node.Text() != s.node.Text() && overlap(earlier.GroupKind, s.GroupKind) {
				c.report(overlappingWildcards, s.name,
					fmt.Sprintf("%s and %s cover some of the same kinds, and Argo CD picks between their scripts at random", earlier.GroupKind, s.GroupKind),
					"narrow one of them, or give the shared kinds exact keys")
				break
			}
		}
		globs = append(globs, s)
	}
}

// overlap takes the group and the kind apart: a "*" can cross a "/", but a real
// name has only one.
func overlap(a, b health.GroupKind) bool {
	if argocd.Match(a, b) || argocd.Match(b, a) {
		return true
	}
	groupA, kindA := a.Split()
	groupB, kindB := b.Split()
	return intersect(groupA, groupB) && intersect(kindA, kindB)
}

// intersect reports whether some text matches two patterns that use only "*".
func intersect(a, b string) bool {
	headA, _, starA := strings.Cut(a, "*")
	headB, _, starB := strings.Cut(b, "*")
	if !starA || !starB {
		return argocd.Match(health.GroupKind(a), health.GroupKind(b)) || argocd.Match(health.GroupKind(b), health.GroupKind(a))
	}
	tailA, tailB := a[strings.LastIndex(a, "*")+1:], b[strings.LastIndex(b, "*")+1:]
	return (strings.HasPrefix(headA, headB) || strings.HasPrefix(headB, headA)) && (strings.HasSuffix(tailA, tailB) || strings.HasSuffix(tailB, tailA))
}

func (c *cm) checkActions(s setting) {
	const consequence = ", so no action can be listed or run"
	actions := s.structure()
	if !actions.IsMap() {
		if !actions.IsNull() {
			c.report(badActions, s.node.Pos(), "this is not a YAML map"+consequence, "write discovery.lua, and a list under definitions")
		}
		return
	}
	c.checkFields(actions, "discovery.lua", "definitions", "mergeBuiltinActions")
	programs := []*yamlfile.Node{actions.GetFold("discovery.lua")}
	for _, definition := range actions.GetFold("definitions").Items() {
		programs = append(programs, definition.GetFold("action.lua"))
	}
	for _, program := range programs {
		if _, err := lua.Compile(program.Text(), lua.Options{}); err != nil {
			c.report(badActions, program.PosOfLine(scripts.Line(err)), "this Lua cannot run: "+scripts.Summary(err), "correct the syntax")
		}
	}
}
