package testcases

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
	"github.com/hookhealth/hookhealth/lua"
)

const (
	testFileName   = "health_test.yaml"
	scriptFileName = "health.lua"
)

// A tree is the test files and scripts under some paths.
type tree struct {
	read      func(name string) ([]byte, error)
	testFiles []string
	scripts   []*argocdcm.Script
	covering  sync.Map // of health.GroupKind to []*argocdcm.Script
	// others has the rest of the YAML and JSON files, and unfollowed the notes of the walk.
	others, unfollowed []string
}

func openTree(paths []string, sandbox lua.Options) (*tree, error) {
	if len(paths) == 0 {
		return builtinTree()
	}
	roots, err := foldersOf(paths)
	if err != nil {
		return nil, err
	}
	t := &tree{read: yamlfile.ReadBytes}
	folders := input.Walk(roots)
	// The paths that a user names may overlap.
	added := map[string]bool{}
	for _, root := range roots {
		folder := folders[root]
		if len(folder.Errs) > 0 {
			return nil, errors.Join(folder.Errs...)
		}
		t.unfollowed = append(t.unfollowed, folder.Notes...)
		for _, file := range folder.Files {
			if added[file.Name] {
				continue
			}
			added[file.Name] = true
			if err := t.add(file.Name, sandbox); err != nil {
				return nil, err
			}
		}
	}
	return t, nil
}

// builtinTree returns the tests of hookhealth's checks, which have no health.lua.
func builtinTree() (*tree, error) {
	t := &tree{read: func(name string) ([]byte, error) { return builtinFixtures.ReadFile(filepath.ToSlash(name)) }}
	err := fs.WalkDir(builtinFixtures, ".", func(name string, _ fs.DirEntry, err error) error {
		if input.IsTestFile(name) {
			t.testFiles = append(t.testFiles, filepath.FromSlash(name))
		}
		return err
	})
	return t, err
}

// foldersOf returns each folder that paths name, once. A test file or a script stands for its folder.
func foldersOf(paths []string) ([]string, error) {
	var folders []string
	for _, name := range paths {
		info, err := os.Stat(name)
		if err != nil {
			return nil, yamlfile.FileError(name, err)
		}
		if !info.IsDir() {
			if !input.IsTestFile(info.Name()) && info.Name() != scriptFileName {
				return nil, yamlfile.Pos{File: name}.Fault("not a test",
					"name a folder or a "+testFileName+", or use `hookhealth eval` on one object")
			}
			name = filepath.Dir(name)
		}
		if !slices.Contains(folders, name) {
			folders = append(folders, name)
		}
	}
	return folders, nil
}

func (t *tree) add(name string, sandbox lua.Options) error {
	switch base := filepath.Base(name); {
	case input.IsTestFile(base):
		t.testFiles = append(t.testFiles, name)
	case base == scriptFileName:
		return t.addScript(name, sandbox)
	case input.IsYAMLOrJSON(base) && !strings.HasPrefix(base, "."):
		t.others = append(t.others, name)
	}
	return nil
}

func (t *tree) addScript(name string, sandbox lua.Options) error {
	content, err := t.read(name)
	if err != nil {
		return err
	}
	gk := string(folderKind(name))
	if sandbox.Version.Has(argocd.WildcardFolders) {
		gk = strings.ReplaceAll(gk, "_", "*")
	}
	script := argocdcm.ScriptInFile(health.GroupKind(gk), name, yamlfile.Text(content), sandbox)
	t.scripts = append(t.scripts, script)
	return nil
}

// folderKind returns the kind that the folders above a file name.
func folderKind(file string) health.GroupKind {
	folder := filepath.Dir(file)
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	// A link to one kind's folder may have any name, and stand in no group's folder.
	if !isInGroup(folder) && input.IsLink(folder) && isInGroup(input.RealPath(folder)) {
		folder = input.RealPath(folder)
	}
	// A user may name any folder of a tree, even one kind's, so its root is unknown.
	// The two innermost folders give the names.
	group, kind := filepath.Base(filepath.Dir(folder)), filepath.Base(folder)
	if !isGroup(group) {
		group = ""
	}
	return health.NewGroupKind(group, kind)
}

func isInGroup(folder string) bool { return isGroup(filepath.Base(filepath.Dir(folder))) }

var groupPattern = regexp.MustCompile(`^[a-z0-9_.-]+\.[a-z_][a-z0-9_-]*$`)

// undottedGroups are Kubernetes' own groups, the only ones without a dot, and the
// wildcard.
var undottedGroups = []string{"_", "apps", "autoscaling", "batch", "extensions", "policy"}

// isGroup reports whether a folder is named after an API group. A core kind has no
// group, so the folder above its own is just the root of the tree.
func isGroup(folder string) bool {
	return groupPattern.MatchString(folder) || slices.Contains(undottedGroups, folder)
}

// lookup finds a kind's script as Argo CD finds its own: the exact folder, or
// else the first wildcard folder in sorted order. Where several trees have that
// folder, the one nearest to the test file answers.
func (t *tree) lookup(gk health.GroupKind, testFile string) *argocdcm.Script {
	found := t.scriptsCovering(gk)
	if len(found) == 0 {
		return nil
	}
	rank := func(s *argocdcm.Script) string {
		if !s.GroupKind.IsGlob() {
			return ""
		}
		return argocd.Builtin{GroupKind: s.GroupKind}.Folder()
	}
	return slices.MinFunc(found, func(a, b *argocdcm.Script) int {
		byFolder := cmp.Compare(rank(a), rank(b))
		nearestFirst := cmp.Compare(commonPrefix(b.Origin, testFile), commonPrefix(a.Origin, testFile))
		return cmp.Or(byFolder, nearestFirst)
	})
}

// scriptsCovering returns the scripts whose folders match a kind. It remembers the
// answer, since a kind has many fixtures.
func (t *tree) scriptsCovering(gk health.GroupKind) []*argocdcm.Script {
	if known, ok := t.covering.Load(gk); ok {
		return known.([]*argocdcm.Script)
	}
	var found []*argocdcm.Script
	for _, script := range t.scripts {
		if (argocd.Builtin{GroupKind: script.GroupKind}).Covers(gk) {
			found = append(found, script)
		}
	}
	t.covering.Store(gk, found)
	return found
}

func (t *tree) hasScriptBeside(testFile string) bool {
	return t.hasScript(filepath.Join(filepath.Dir(testFile), scriptFileName))
}

func (t *tree) hasScript(name string) bool {
	return slices.ContainsFunc(t.scripts, func(s *argocdcm.Script) bool { return s.Origin == name })
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
