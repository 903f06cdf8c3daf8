package lint

import (
	"fmt"
	"maps"
	"reflect"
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
	Doc: "A key names no kind that can exist, such as `batch.Job`, `batch_job`, `core_Pod` or a bare `Deployment`. A custom kind in lower case is a warning.",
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
	meant, rule := meantKind(written)
	if meant != written {
		c.report(rule, s.name, fmt.Sprintf("this never applies: no object is a %s", s.GroupKind), rename(s.spell(meant)))
	}
}

// meantKind returns gk itself if that could be a kind.
func meantKind(gk health.GroupKind) (health.GroupKind, Rule) {
	group, kind := splitAnyhow(string(gk)).Split()
	if written, rest := gk.Split(); strings.Contains(written, ".") && !strings.ContainsAny(rest, "./_") {
		group = written // a real group can look as if it held a version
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
		if group == "" {
			return health.NewGroupKind("GROUP", kind), deadKind
		}
	}
	meant := health.NewGroupKind(group, kind)
	if meant == gk && kind != "" && unicode.IsLower(rune(kind[0])) {
		return health.NewGroupKind(group, strings.ToUpper(kind[:1])+kind[1:]), deadKind.as(Warning)
	}
	return meant, deadKind
}
