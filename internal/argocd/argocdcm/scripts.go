package argocdcm

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// Scripts are the scripts of one argocd-cm. They are safe for concurrent use.
type Scripts struct {
	customizations argocd.Customizations
	scripts        map[health.GroupKind]*Script
	options        lua.Options
	// lookups keeps the []*Script for each health.GroupKind, as matching globs is slow.
	lookups sync.Map

	// source is nil if the scripts are in no file. It is read under sourceLock,
	// because it parses the blob and indexes lines on first use.
	source     *Source
	sourceLock sync.Mutex
}

// NewScripts returns the scripts among customizations. The source says where they
// are written, and may be nil. Options.OpenLibs opens the libraries for all.
func NewScripts(customizations argocd.Customizations, source *Source, options lua.Options) *Scripts {
	set := &Scripts{customizations: customizations, scripts: map[health.GroupKind]*Script{}, options: options, source: source}
	for gk, c := range customizations {
		if c.Health == "" {
			continue
		}
		script := Script{GroupKind: gk, Origin: c.HealthKey, Source: c.Health, Options: options}
		script.Options.OpenLibs = options.OpenLibs || c.UseOpenLibs
		if c.HealthKey == argocd.BlobKey {
			script.Origin += "[" + string(gk) + "]"
		}
		script.locate = set.locator(gk, c)
		set.scripts[gk] = newScript(script)
	}
	return set
}

// locator returns the function behind one script's [Script.Pos].
func (s *Scripts) locator(gk health.GroupKind, c argocd.Customization) func(line int) yamlfile.Pos {
	if s.source == nil {
		return func(line int) yamlfile.Pos { return yamlfile.Pos{Line: line} }
	}
	node := sync.OnceValue(func() *yamlfile.Node { return s.source.ScriptNode(gk, c) })
	return func(line int) yamlfile.Pos {
		s.sourceLock.Lock()
		defer s.sourceLock.Unlock()
		if line == 0 {
			return node().Pos()
		}
		return node().PosOfLine(line)
	}
}

// Customizations returns all that argocd-cm says, scripts or not. It must not be changed.
func (s *Scripts) Customizations() argocd.Customizations { return s.customizations }

// All returns every script, in order of kind.
func (s *Scripts) All() []*Script { return s.named(slices.Sorted(maps.Keys(s.scripts))) }

// Lookup returns the scripts that could answer for a kind. There are several
// only where globs overlap, and Argo CD picks among them at random.
func (s *Scripts) Lookup(gk health.GroupKind) []*Script {
	found, ok := s.lookups.Load(gk)
	if !ok {
		found, _ = s.lookups.LoadOrStore(gk, s.named(s.customizations.Lookup(gk)))
	}
	return found.([]*Script)
}

func (s *Scripts) named(kinds []health.GroupKind) []*Script {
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

// ParseScripts returns the scripts of the argocd-cm in a user's file.
func ParseScripts(name string, content []byte, options lua.Options) (*Scripts, error) {
	file, err := yamlfile.Parse(name, content)
	if err != nil {
		return nil, err
	}
	return LoadScripts([]*yamlfile.File{file}, options)
}

// LoadScripts returns the scripts of the argocd-cm that some files make, as [Layered]
// finds it.
func LoadScripts(files []*yamlfile.File, options lua.Options) (*Scripts, error) {
	source, err := Layered(files...)
	if err != nil {
		return nil, err
	}
	customizations, err := source.Load()
	if err != nil {
		return nil, err
	}
	return NewScripts(customizations, source, options), nil
}
