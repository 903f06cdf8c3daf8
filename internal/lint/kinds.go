package lint

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var deadKind = Rule{
	ID: "dead-kind", Severity: Error,
	Doc: "A key names no kind that can exist, such as `batch.Job`, `batch_job`, `core_Pod` or a bare `Deployment`. A custom kind in lower case is a note, or a warning if it is plural.",
}

// builtinKinds says of each of Kubernetes' own kinds whether it has a status.
var builtinKinds = sync.OnceValue(func() map[health.GroupKind]bool {
	kinds := map[health.GroupKind]bool{}
	for gvk, t := range scheme.Scheme.AllKnownTypes() {
		if _, isObject := t.FieldByName("ObjectMeta"); isObject {
			status, ok := t.FieldByName("Status")
			kinds[health.NewGroupKind(gvk.Group, gvk.Kind)] = ok && status.Type.Kind() == reflect.Struct
		}
	}
	return kinds
})

func isBuiltin(gk health.GroupKind) bool {
	_, ok := builtinKinds()[gk]
	return ok
}

func (c *cm) checkKind(s setting) {
	if s.GroupKind.IsGlob() {
		return
	}
	written := s.GroupKind
	if s.Field != argocd.Health && s.Field != argocd.UseOpenLibs && s.Field != argocd.Actions {
		written = health.GroupKind(strings.TrimPrefix(string(written), "/")) // diffing splits the key, and takes ""
	}
	if isBuiltin(written) {
		return
	}
	if m := misplacedField.FindStringSubmatch(string(written)); m != nil && !s.inBlob {
		meant := argocd.Key{Field: s.Field, GroupKind: health.GroupKind(m[2])}
		if strings.Contains(m[1], string(argocd.UseOpenLibs)) {
			meant.Field = argocd.UseOpenLibs
		}
		c.report(deadKind, s.name, fmt.Sprintf("this never applies: Argo CD takes %q for part of the group", m[1]), rename(meant.String()))
		return
	}
	meant, rule := meantKind(written)
	message, fix := fmt.Sprintf("this never applies: no object is a %s", s.GroupKind), rename(s.spell(meant))
	switch group, kind := meant.Split(); {
	case meant == written:
		return
	case meant.IsGlob() && meant != "*/*":
		fix = fmt.Sprintf("name a kind, or write %s in the map under %s", meant, argocd.BlobKey)
	case s.typed:
		fix = fmt.Sprintf("write group: %q and kind: %s", group, kind)
	case rule.Severity == Note:
		message = fmt.Sprintf("this applies only if the kind is really spelt %s, in lower case", s.GroupKind)
	}
	c.report(rule, s.name, message, fix)
}

// Misspelt returns what was probably meant, if no object can be of this kind.
func Misspelt(gk health.GroupKind) (meant health.GroupKind, ok bool) {
	if gk.IsGlob() || isBuiltin(gk) {
		return gk, false
	}
	meant, rule := meantKind(gk)
	return meant, meant != gk && rule.Severity != Note
}

// As in health.lua.batch_Job, or health.useOpenLibs.batch_Job.
var misplacedField = regexp.MustCompile(`^((?:lua\.|useOpenLibs\.)+)([^.].*)$`)

// meantKind returns gk itself if that could be a kind.
func meantKind(gk health.GroupKind) (health.GroupKind, Rule) {
	group, kind := splitAnyhow(string(gk)).Split()
	switch written, rest := gk.Split(); {
	case strings.EqualFold(rest, "all"):
		return health.NewGroupKind(cmp.Or(written, "*"), "*"), deadKind
	case written == "" && strings.Contains(rest, ".") && strings.ToLower(rest) == rest && !isBuiltinGroup(group):
		return health.NewGroupKind(rest, "*"), deadKind
	case strings.Contains(written, ".") && !strings.ContainsAny(rest, "./_") && !isBuiltinGroup(group):
		group = written // a real group can look as if it held a version
	case isBuiltin(health.NewGroupKind(rest, written)):
		group, kind = rest, written
	}
	if group = strings.ToLower(group); group == "core" {
		group = ""
	}
	// A custom resource's group has a dot, so any other must be Kubernetes' own.
	if !strings.Contains(group, ".") {
		builtin := slices.Sorted(maps.Keys(builtinKinds()))
		if near, ok := suggest.Closest(health.NewGroupKind(group, kind), builtin); ok && strings.HasPrefix(string(near), group) {
			return near, deadKind
		}
		for _, candidate := range builtin {
			if other, name := candidate.Split(); strings.EqualFold(name, kind) && other != "extensions" {
				return candidate, deadKind
			}
		}
		if !isBuiltinGroup(group) {
			return health.NewGroupKind("FULL.GROUP", kind), deadKind
		}
	}
	meant := health.NewGroupKind(group, kind)
	if meant != gk || kind == "" || !unicode.IsLower(rune(kind[0])) {
		return meant, deadKind
	}
	// A few real kinds are in lower case, but a plural is a resource's name.
	singular, plural := strings.CutSuffix(kind, "s")
	if meant = health.NewGroupKind(group, strings.ToUpper(kind[:1])+singular[min(1, len(singular)):]); plural {
		return meant, deadKind.as(Warning)
	}
	return meant, deadKind.as(Note)
}

func isBuiltinGroup(group string) bool { return group != "" && scheme.Scheme.IsGroupRegistered(group) }
