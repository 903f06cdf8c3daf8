package scripts

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/config"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// A Set is the scripts of one argocd-cm.
type Set struct {
	customizations argocd.Customizations
	scripts        map[health.GroupKind]*Script
	lookups        sync.Map // of health.GroupKind to []*Script
}

// NewSet returns the scripts among customizations. The source says where they
// are written, and may be nil. Options.OpenLibs opens the libraries for all.
func NewSet(customizations argocd.Customizations, source *config.Source, options lua.Options) *Set {
	set := &Set{customizations: customizations, scripts: map[health.GroupKind]*Script{}}
	var positions sync.Mutex // nodes index their lines on first use
	for gk, c := range customizations {
		if c.Health == "" {
			continue
		}
		script := Script{GroupKind: gk, Origin: c.HealthKey, Source: c.Health, Options: options}
		script.Options.OpenLibs = options.OpenLibs || c.UseOpenLibs
		if c.HealthKey == argocd.BlobKey {
			script.Origin += "[" + string(gk) + "]"
		}
		node := sync.OnceValue(func() *yamlfile.Node { return source.ScriptNode(gk, c) })
		script.locate = func(line int) yamlfile.Pos {
			positions.Lock()
			defer positions.Unlock()
			switch {
			case source == nil:
				return yamlfile.Pos{Line: line}
			case line == 0:
				return node().Pos()
			}
			return node().PosOfLine(line)
		}
		set.scripts[gk] = newScript(script)
	}
	return set
}

// All returns every script, in order of kind.
func (s *Set) All() []*Script { return s.named(slices.Sorted(maps.Keys(s.scripts))) }

// Lookup returns the scripts that could answer for a kind. There are several
// only where globs overlap, and Argo CD picks among them at random.
func (s *Set) Lookup(gk health.GroupKind) []*Script {
	found, ok := s.lookups.Load(gk)
	if !ok {
		found, _ = s.lookups.LoadOrStore(gk, s.named(s.customizations.Lookup(gk)))
	}
	return found.([]*Script)
}

func (s *Set) named(kinds []health.GroupKind) []*Script {
	scripts := make([]*Script, len(kinds))
	for i, gk := range kinds {
		scripts[i] = s.scripts[gk]
	}
	return scripts
}

// Overlap words a lookup that found several scripts, and is "" for any other.
func Overlap(found []*Script) string {
	if len(found) < 2 {
		return ""
	}
	globs := make([]string, len(found))
	for i, s := range found {
		globs[i] = string(s.GroupKind)
	}
	return fmt.Sprintf("%s all match, and Argo CD picks among them at random", strings.Join(globs, ", "))
}

// Parse returns the scripts of the argocd-cm in a user's file.
func Parse(name string, content []byte, options lua.Options) (*Set, error) {
	file, err := yamlfile.Parse(name, content)
	if err != nil {
		return nil, err
	}
	source, err := config.One(file)
	if err != nil {
		return nil, err
	}
	customizations, err := source.Load()
	if err != nil {
		return nil, err
	}
	return NewSet(customizations, source, options), nil
}
