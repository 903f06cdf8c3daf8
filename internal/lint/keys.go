package lint

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/config"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var (
	unknownType = Rule{"unknown-type", Error, "A key's type is misspelt, or in the wrong case.", true}
	badSuffix   = Rule{"bad-suffix", Error, "A key ends in nothing, or has two underscores.", true}
	badOpenLibs = Rule{"bad-open-libs", Error, "`useOpenLibs` is no boolean, as with a line break after `true`.", true}
	badValue    = Rule{"bad-value", Error, "The blob, an ignore list, `knownTypeFields` or `resource.compareoptions` is invalid YAML or has the wrong shape, or a blob entry is empty.", true}

	illegalKey = Rule{ID: "illegal-key", Severity: Error, Doc: "A key has a `*`, a `/` or another character that no ConfigMap can hold. The operator makes such keys from wildcards."}
	notAString = Rule{ID: "not-a-string", Severity: Error, Doc: "A value is not a string. Kubernetes refuses it, and argo-helm turns a map into `map[...]`."}
	ignoredKey = Rule{ID: "ignored-key", Severity: Error, Doc: "A key's prefix is misspelt, it has too few parts, or it is nested or misplaced. Argo CD passes over it."}
)

const breaksLoad = "; Argo CD rejects every customization, and every Application turns Unknown"

func (c *cm) checkFaults(faults []*argocd.LoadError) {
	for _, fault := range faults {
		e, _ := c.Entry(fault.Key)
		if c.needsQuoting(e) || config.IllegalKey(e.Key) != "" {
			continue // checkKey says it better
		}
		key, err := argocd.ParseKey(fault.Key)
		problem, fix, _ := strings.Cut(fault.Err.Error(), "; ")
		rule, at := badValue, c.FaultPos(fault)
		switch {
		case err != nil:
			rule, fix = badSuffix, rename(meantKey(fault.Key))
		case key.Field == argocd.UseOpenLibs:
			rule = badOpenLibs
			meant := c.loaded[key.GroupKind] // so that the script is not blamed too
			meant.UseOpenLibs = true
			c.loaded[key.GroupKind] = meant
		case key != argocd.Key{} && !slices.Contains(argocd.Fields(), key.Field):
			rule, fix = unknownType, rename(meantKey(fault.Key))
		default:
			if _, err := e.Node.Embedded(); err != nil {
				if invalid, ok := errors.AsType[*yamlfile.Error](err); ok {
					at = invalid.Pos
					problem, fix, _ = strings.Cut(invalid.Message, "; ")
				}
			}
			if strings.HasPrefix(strings.TrimSpace(c.doc.Line(at.Line)), "*") {
				fix = "put a key that starts with * in quotes"
			}
		}
		c.report(rule, at, problem+breaksLoad, strings.Replace(fix, "want ", "write ", 1))
	}
}

func (c *cm) needsQuoting(e config.Entry) bool {
	if c.Form == config.HelmValues {
		return e.Node.IsMap() || e.Node.IsList()
	}
	return !e.Typed && !e.Node.IsString()
}

func (c *cm) checkKey(e config.Entry) {
	at := e.Node.Pos()
	key, err := argocd.ParseKey(e.Key)
	if e.Key == "resource" && e.Node.Get("customizations").Exists() {
		c.report(ignoredKey, at, "these customizations never apply: the keys of argocd-cm are flat, and this one is nested",
			"write each key whole, as in resource.customizations.health.batch_Job")
	}
	if near, ok := suggest.Closest(e.Key, []string{argocd.CompareOptionsKey}); ok && near != e.Key {
		c.report(ignoredKey, at, passedOver, rename(near))
	}
	// Of the other keys, only what stops the whole ConfigMap concerns us.
	if !config.Resembles(e.Key) && e.Key != argocd.CompareOptionsKey && (c.Form == config.HelmValues || !c.needsQuoting(e)) {
		return
	}
	switch problem, fix, illegal := strings.Cut(config.IllegalKey(e.Key), "; "); {
	case illegal && c.Form == config.Operator:
		c.report(illegalKey, at, problem+", so the operator cannot write argocd-cm", fix+", in spec.extraConfig")
	case illegal:
		c.report(illegalKey, at, problem+", so it cannot be applied", fix)
	case c.needsQuoting(e) && c.Form == config.HelmValues:
		c.report(notAString, at, "the chart writes this value as Go's map[...] text, which Argo CD cannot read", "put | after the colon, to make it a string")
	case c.needsQuoting(e):
		c.report(notAString, at, "this value is not a string, so Kubernetes refuses the whole object", "put it in quotes, or put | after the colon")
	case err == nil && key == argocd.Key{} && e.Key != argocd.BlobKey && e.Key != argocd.CompareOptionsKey:
		c.report(ignoredKey, at, passedOver, rename(meantKey(e.Key)))
	}
}

const passedOver = "Argo CD passes over this key, so it has no effect"

// checkMisplaced finds keys that stand beside the mapping that they belong in.
func (c *cm) checkMisplaced() {
	home, wrong := "data", []*yamlfile.Node{c.Root}
	switch configs := c.Root.Get("configs"); c.Form {
	case config.HelmValues:
		home, wrong = "configs.cm", []*yamlfile.Node{c.Root, configs, configs.Get("params"), configs.Get("cm", "data")}
	case config.Operator:
		home, wrong = "spec.extraConfig", []*yamlfile.Node{c.Root.Get("spec")}
	default:
	}
	for _, mapping := range wrong {
		for _, field := range mapping.Fields() {
			if config.Resembles(field.Key()) {
				c.report(ignoredKey, field.Pos(), "this key never reaches argocd-cm from here", "move it directly under "+home)
			}
		}
	}
}

func rename(key string) string { return "rename the key to " + key }

var (
	afterPrefix = regexp.MustCompile(`^[^.]*\.[^._]*[._]?`)
	apiVersion  = regexp.MustCompile(`(^|[._/])v\d+((alpha|beta)\d+)?[._/]`)
	lastPart    = regexp.MustCompile(`^(?:(.*)[._/])?([^._/]+)$`)
)

// meantKey guesses the key that a broken one stands for.
func meantKey(key string) string {
	rest := afterPrefix.ReplaceAllString(key, "")
	if rest == "" {
		return argocd.BlobKey
	}
	field := argocd.Health
	word, suffix := rest, ""
	if i := strings.IndexAny(rest, "._"); i >= 0 {
		word, suffix = rest[:i], rest[i+1:]
	}
	if near, ok := suggest.Closest(argocd.Field(word), argocd.Fields()); ok {
		field, rest = near, strings.TrimPrefix(suffix, "lua.")
	} else if strings.HasPrefix(strings.ToLower(word), "health") {
		rest = suffix
	}
	if rest == "" {
		return fmt.Sprintf("%s.%s.GROUP_KIND", argocd.BlobKey, field)
	}
	return argocd.Key{Field: field, GroupKind: splitAnyhow(rest)}.String()
}

// splitAnyhow reads a kind whatever separates it from its group and version.
func splitAnyhow(name string) health.GroupKind {
	m := lastPart.FindStringSubmatch(apiVersion.ReplaceAllString(name, "$1"))
	if m == nil {
		return "GROUP/KIND"
	}
	return health.NewGroupKind(strings.ReplaceAll(strings.Trim(m[1], "._/"), "_", "."), m[2])
}
