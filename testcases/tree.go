package testcases

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/scripts"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

const (
	testFileName   = "health_test.yaml"
	scriptFileName = "health.lua"
)

func isTestFile(name string) bool { return name == testFileName || name == "health_test.yml" }

// A tree is the test files and scripts under some paths.
type tree struct {
	read      func(name string) ([]byte, error)
	testFiles []string
	scripts   []*scripts.Script
	covering  sync.Map // of health.GroupKind to []*scripts.Script
}

func openTree(paths []string, sandbox lua.Options) (*tree, error) {
	if len(paths) == 0 {
		t := &tree{read: func(name string) ([]byte, error) { return builtin.ReadFile(filepath.ToSlash(name)) }}
		return t, t.walk(builtin, ".", sandbox)
	}
	t := &tree{read: yamlfile.ReadBytes}
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case err != nil:
			return nil, yamlfile.FileError(root, err)
		case !info.IsDir() && !isTestFile(info.Name()) && info.Name() != scriptFileName:
			return nil, yamlfile.Pos{File: root}.Errorf("not a test; name a folder or a %s, or use `hookhealth eval` on one object", testFileName)
		case !info.IsDir():
			root = filepath.Dir(root)
		}
		if err := t.walk(os.DirFS(root), root, sandbox); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *tree) walk(files fs.FS, root string, sandbox lua.Options) error {
	return fs.WalkDir(files, ".", func(relative string, entry fs.DirEntry, err error) error {
		name := filepath.Join(root, relative)
		switch {
		case err != nil:
			return yamlfile.FileError(name, err)
		case entry.IsDir() && relative != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case isTestFile(entry.Name()) && !slices.Contains(t.testFiles, name):
			t.testFiles = append(t.testFiles, name)
		case entry.Name() == scriptFileName && !slices.ContainsFunc(t.scripts, func(s *scripts.Script) bool { return s.Origin == name }):
			return t.addScript(name, sandbox)
		}
		return nil
	})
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
	t.scripts = append(t.scripts, scripts.InFile(health.GroupKind(gk), name, yamlfile.Text(content), sandbox))
	return nil
}

// folderKind returns the kind that the folders above a file name.
func folderKind(file string) health.GroupKind {
	folder := filepath.Dir(file)
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	// The path may be one kind's folder, so the names are read from the inside.
	group, kind := filepath.Base(filepath.Dir(folder)), filepath.Base(folder)
	if !isGroup(group) {
		group = ""
	}
	return health.NewGroupKind(group, kind)
}

var groupPattern = regexp.MustCompile(`^[a-z0-9_.-]+\.[a-z_][a-z0-9_-]*$`)

// isGroup tells a group's folder from the root above a core kind's. Only
// Kubernetes' own groups can have no dot.
func isGroup(folder string) bool {
	return groupPattern.MatchString(folder) || slices.Contains([]string{"_", "apps", "autoscaling", "batch", "extensions", "policy"}, folder)
}

// lookup finds a kind's script as Argo CD finds its own: the exact folder, or
// else the first wildcard folder in sorted order. Where several trees have that
// folder, the one nearest to the test file answers.
func (t *tree) lookup(gk health.GroupKind, testFile string) *scripts.Script {
	known, ok := t.covering.Load(gk)
	if !ok {
		known = slices.DeleteFunc(slices.Clone(t.scripts), func(s *scripts.Script) bool { return !covers(s.GroupKind, gk) })
		t.covering.Store(gk, known)
	}
	found := known.([]*scripts.Script)
	if len(found) == 0 {
		return nil
	}
	rank := func(s *scripts.Script) string {
		if !s.GroupKind.IsGlob() {
			return ""
		}
		return strings.ReplaceAll(string(s.GroupKind), "*", "_")
	}
	return slices.MinFunc(found, func(a, b *scripts.Script) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(commonPrefix(b.Origin, testFile), commonPrefix(a.Origin, testFile)))
	})
}

func covers(folder, gk health.GroupKind) bool {
	if folder.IsGlob() {
		matched, _ := path.Match(string(folder), string(gk))
		return matched
	}
	return folder == gk
}

func (t *tree) hasScriptBeside(testFile string) bool {
	name := filepath.Join(filepath.Dir(testFile), scriptFileName)
	return slices.ContainsFunc(t.scripts, func(s *scripts.Script) bool { return s.Origin == name })
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
