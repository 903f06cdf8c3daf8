package lint

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var (
	badJQ               = Rule{ID: "bad-jq", Severity: Error, Doc: "A jq expression does not compile, which breaks diffing for every kind."}
	deadPath            = Rule{ID: "dead-path", Severity: Warning, Doc: "A JSON pointer or jq expression can never select a field: no leading `/`, an unescaped `/` in an annotation's name, a `*`, or a result that is no path."}
	managedFieldsUnused = Rule{ID: "managed-fields-unused", Severity: Warning, Doc: "`managedFieldsManagers` is under a bare core kind or a partial wildcard, where Argo CD does not look."}
	updatesNotIgnored   = Rule{ID: "updates-not-ignored", Severity: Warning, Doc: "`ignoreResourceUpdates` is switched off. It is a note if that is only the version's default, or for Pods, which are seldom tracked."}
	badSwitch           = Rule{ID: "bad-switch", Severity: Error, Doc: "`resource.ignoreResourceUpdatesEnabled` is no boolean."}
	unknownKnownType    = Rule{ID: "unknown-known-type", Severity: Warning, Doc: "`knownTypeFields` names a type that Argo CD does not have."}
)

var knownType = regexp.MustCompile(`^(core/v1/[A-Z]\w+|core/Quantity|meta/v1/Duration)$`)

func (c *cm) checkDiffSetting(s setting) {
	switch s.Field {
	case argocd.IgnoreDifferences:
		c.checkIgnore(s)
		c.checkManagers(s)
	case argocd.IgnoreResourceUpdates:
		c.checkIgnore(s)
		c.checkUpdatesEnabled(s)
	case argocd.KnownTypeFields:
		for _, item := range s.structure().Items() {
			c.checkFields(item, "field", "type")
			if name := item.GetFold("type"); item.IsMap() && !knownType.MatchString(name.Text()) {
				c.report(unknownKnownType, name.Pos(), fmt.Sprintf("Argo CD has no type %q, and only logs that", name.Text()),
					"use a type of core/v1 such as core/v1/PodSpec, or core/Quantity or meta/v1/Duration")
			}
		}
	default:
	}
}

func (c *cm) checkIgnore(s setting) {
	lists := s.structure()
	c.checkFields(lists, "jsonPointers", "jqPathExpressions", "managedFieldsManagers")
	for _, pointer := range lists.GetFold("jsonPointers").Items() {
		c.checkPointer(pointer)
	}
	for _, expression := range lists.GetFold("jqPathExpressions").Items() {
		c.checkJQ(expression)
	}
}

var unescapedName = regexp.MustCompile(`^(.*/metadata/(?:annotations|labels)/[^/]+)/([^/]+)$`)

func (c *cm) checkPointer(n *yamlfile.Node) {
	pointer, fix := n.Text(), ""
	switch {
	case !strings.HasPrefix(pointer, "/"):
		fix = "write it as /" + strings.ReplaceAll(strings.TrimLeft(pointer, ".$"), ".", "/")
	case unescapedName.MatchString(pointer):
		fix = "write the / in the name as ~1: " + unescapedName.ReplaceAllString(pointer, "$1~1$2")
	case strings.Contains(pointer+"/", "/*/") || strings.Contains(pointer, "[*]") || strings.Contains(pointer, "[]"):
		fix = "a pointer has no wildcards; use jqPathExpressions, with [] for every item"
	default:
		return
	}
	c.report(deadPath, n.Pos(), fmt.Sprintf("the pointer %q selects nothing, so the field is not ignored", pointer), fix)
}

// checkJQ wraps the expression as Argo CD does, and gives it the same second.
func (c *cm) checkJQ(n *yamlfile.Node) {
	query, err := gojq.Parse("del(" + n.Text() + ")")
	var code *gojq.Code
	if err == nil {
		code, err = gojq.Compile(query)
	}
	if err != nil {
		c.report(badJQ, n.Pos(), fmt.Sprintf("this jq expression does not compile (%v), which breaks diffing for every kind", err),
			`correct it; a name with a dot, dash or slash is written as ["name"]`)
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	result, _ := code.RunWithContext(ctx, map[string]any{}).Next()
	if err, ok := result.(error); ok && (strings.Contains(err.Error(), "invalid path") || errors.Is(err, context.DeadlineExceeded)) {
		c.report(deadPath, n.Pos(), fmt.Sprintf("this jq expression fails when it runs (%.80s), so the field is not ignored", err),
			"end it in a path, such as .spec.items[] | select(.name == \"a\")")
	}
}

func (c *cm) checkManagers(s setting) {
	managers := s.structure().GetFold("managedFieldsManagers")
	const message = "these managers are never ignored: Argo CD looks for them only under an exact group/Kind, or under all"
	switch {
	case len(managers.Items()) == 0 || s.GroupKind == "*/*":
	case s.GroupKind.IsGlob():
		c.report(managedFieldsUnused, managers.Pos(), message, "repeat them for each kind")
	case !strings.Contains(string(s.GroupKind), "/") && isBuiltin(s.GroupKind):
		c.report(managedFieldsUnused, managers.Pos(), message, "put them under "+s.spell(health.GroupKind("/")+s.GroupKind))
	}
}

const updatesEnabledKey = "resource.ignoreResourceUpdatesEnabled"

func (c *cm) checkSwitch() {
	if e, _ := c.Entry(updatesEnabledKey); e.Value != "" {
		if _, err := strconv.ParseBool(e.Value); err != nil {
			c.report(badSwitch, e.Node.Pos(), fmt.Sprintf("%q is not a boolean, so the application controller cannot load its settings", e.Value), `write "true" or "false"`)
		}
	}
}

func (c *cm) checkUpdatesEnabled(s setting) {
	const key = updatesEnabledKey
	entry, set := c.Entry(key)
	switch enabled, err := strconv.ParseBool(entry.Value); {
	case err == nil && !enabled:
		c.report(updatesNotIgnored, s.node.Pos(), "this has no effect while "+key+" is false", `set that key to "true"`)
	case !set && !c.Version.Has(argocd.UpdatesIgnored):
		c.report(updatesNotIgnored.as(Note), s.node.Pos(), fmt.Sprintf("on Argo CD %s this has no effect unless %s is set", c.Version, key), `set that key to "true"`)
	case s.GroupKind == "Pod":
		c.report(updatesNotIgnored.as(Note), s.node.Pos(), "this has no effect on a Pod that a controller made, since Argo CD does not track it",
			`annotate the Pod template with argocd.argoproj.io/ignore-resource-updates: "true"`)
	}
}
