// Package builtin reads the Lua checks that Argo CD ships, from the user's own copy of its
// source. Start with [OpenSource]. Package gocheck runs the checks that Argo CD has in Go.
package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// Where Argo CD's source keeps things.
const (
	scriptsFolder = "resource_customizations"
	scriptFile    = "health.lua"
	versionFile   = "VERSION"
)

// A Source is a checkout or a Go module folder of Argo CD. Its Catalog lists the
// scripts that are really there. It is safe for concurrent use.
type Source struct {
	*argocd.Catalog
	// Version is the one that the source declares, or zero if it declares none.
	Version argocd.Version

	// scripts reads each script once, by the name of its check.
	scripts map[health.GroupKind]func() (*argocdcm.Script, error)
}

// OpenSource finds the scripts in a folder, as Argo CD v would. If v is zero, the
// source's own version applies.
func OpenSource(dir string, v argocd.Version) (*Source, error) {
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; get Argo CD's source with: %s", dir, SourceCommand(v))
	}
	folders, err := scriptFolders(filepath.Join(dir, scriptsFolder))
	if err != nil {
		return nil, err
	}
	if len(folders) == 0 {
		return nil, fmt.Errorf("%s is not Argo CD's source: it has no %s/GROUP/KIND/%s; get the source with: %s",
			dir, scriptsFolder, scriptFile, SourceCommand(v))
	}
	declared, err := declaredVersion(dir)
	if err != nil {
		return nil, err
	}
	v = cmp.Or(v, declared)

	source := &Source{Version: declared, scripts: map[health.GroupKind]func() (*argocdcm.Script, error){}}
	var checks []argocd.Builtin
	for _, folder := range folders {
		check := argocd.Builtin{
			GroupKind: health.GroupKind(strings.ReplaceAll(folder, "_", "*")),
			Language:  argocd.Lua,
			File:      filepath.Join(dir, scriptsFolder, folder, scriptFile),
		}
		if check.GroupKind.IsGlob() && !v.Has(argocd.WildcardFolders) {
			continue
		}
		listed, _ := v.Catalog().Lookup(check.GroupKind)
		if listed.GroupKind == check.GroupKind && listed.Language == argocd.Lua {
			check.Since = listed.Since
		}
		checks = append(checks, check)
		source.scripts[check.GroupKind] = sync.OnceValues(func() (*argocdcm.Script, error) { return readScript(check, v) })
	}
	source.Catalog = argocd.NewCatalog(checks)
	return source, nil
}

// scriptFolders returns each Kind or group/Kind under root that holds a script.
func scriptFolders(root string) ([]string, error) {
	var folders []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return fmt.Errorf("read %s: %w", root, err)
		case entry.IsDir() && strings.Count(name, "/") > 1:
			return fs.SkipDir
		case path.Base(name) == scriptFile && name != scriptFile:
			folders = append(folders, path.Dir(name))
		}
		return nil
	})
	return folders, err
}

func declaredVersion(dir string) (argocd.Version, error) {
	name := filepath.Join(dir, versionFile)
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return argocd.Version{}, nil
	}
	if err != nil {
		return argocd.Version{}, err
	}
	v, err := argocd.ParseVersion(strings.TrimSpace(yamlfile.Text(text)))
	if err != nil {
		return argocd.Version{}, fmt.Errorf("%s: %w", name, err)
	}
	return v, nil
}

func readScript(check argocd.Builtin, v argocd.Version) (*argocdcm.Script, error) {
	text, err := os.ReadFile(check.File)
	if err != nil {
		return nil, err
	}
	// Argo CD opens the libraries for every script that it ships.
	return argocdcm.ScriptInFile(check.GroupKind, check.File, string(text), lua.Options{Version: v, OpenLibs: true}), nil
}

// Script returns the script that Argo CD would run for a kind, or nil if it has
// none. Each is read and compiled once.
func (s *Source) Script(gk health.GroupKind) (*argocdcm.Script, error) {
	check, _ := s.Lookup(gk)
	if check.Language != argocd.Lua {
		return nil, nil
	}
	return s.scripts[check.GroupKind]()
}

// SourceCommand returns the command that puts the source of a version into the
// folder [SourceDir].
func SourceCommand(v argocd.Version) string {
	ref := "v" + v.Full()
	if v.Full() == v.String() {
		ref = "release-" + v.String()
	}
	return fmt.Sprintf("git clone --depth 1 --branch %s https://github.com/argoproj/argo-cd %s", ref, SourceDir(v))
}

// SourceDir returns the folder that [SourceCommand] makes.
func SourceDir(v argocd.Version) string { return "argo-cd-" + v.Full() }
