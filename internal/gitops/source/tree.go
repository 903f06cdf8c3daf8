package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A Tree is the files of a repository at one revision, or those of a chart. Paths in it have
// slashes and start at its top. It holds only what Argo CD would get, so no file that Git
// ignores and no empty folder, and nothing outside it can be read through it.
type Tree struct {
	// Revision is the commit, or the chart's version.
	Revision string
	// IsEditable is set for a working tree and for its base, to whose files a finding can point.
	IsEditable bool
	// IsPinned is set for another revision of a repository that has one.
	IsPinned bool

	root string
	// label is the way from the working folder to an editable tree, and says what any other is.
	label string
	// files is sorted, and has the links too.
	files []string
	links map[string]string
	// submodules has those that are not checked out.
	submodules []string
}

// A MissingError is for a path that a tree does not have.
type MissingError struct {
	Name string
	// IsOnDisk is set if only Argo CD would miss it.
	IsOnDisk bool
}

func (e MissingError) Error() string {
	if e.IsOnDisk {
		return e.Name + " is not in Git, which keeps no empty folder and nothing that it ignores"
	}
	return e.Name + " does not exist"
}

// Missing returns the [MissingError] for a path, which it names as a manifest would.
func (t *Tree) Missing(name string) error {
	if !t.IsEditable {
		return MissingError{Name: t.Name(name)}
	}
	onDisk := filepath.Join(t.root, name)
	return MissingError{Name: path.Clean(name), IsOnDisk: input.IsFolder(onDisk) || input.IsRegular(onDisk)}
}

// IsMissing reports whether an error is a [MissingError].
func IsMissing(err error) bool { return errors.As(err, &MissingError{}) }

// newTree takes some files under a root, and all that is in some folders.
func newTree(root, label string, paths []string) (*Tree, error) {
	t := &Tree{root: root, label: label, links: map[string]string{}}
	for _, name := range paths {
		count := len(t.files)
		err := filepath.WalkDir(filepath.Join(root, name), t.add)
		switch {
		case errors.Is(err, fs.ErrNotExist): // It is deleted, and Git has not been told yet.
		case err != nil:
			return nil, err
		case count == len(t.files) && name != ".":
			t.submodules = append(t.submodules, path.Clean(name))
		}
	}
	slices.Sort(t.files)
	t.files = slices.Compact(t.files)
	return t, nil
}

func (t *Tree) add(full string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	relative, err := filepath.Rel(t.root, full)
	name := filepath.ToSlash(relative)
	switch {
	case entry.Name() == ".git" && entry.IsDir():
		return fs.SkipDir
	case entry.Type() == fs.ModeSymlink:
		t.links[name], err = os.Readlink(full)
		t.files = append(t.files, name)
	case entry.Type().IsRegular():
		t.files = append(t.files, name)
	}
	return err
}

// Name returns what to call a path in a message. In an editable tree, it leads there from the working folder.
func (t *Tree) Name(name string) string {
	switch {
	case t.IsEditable:
		return filepath.Join(t.label, name)
	case name == ".":
		return t.label
	}
	return name + " of " + t.label
}

// Under returns the files and links below a folder, in order. It follows no link.
func (t *Tree) Under(dir string) []string {
	if dir == "." {
		return t.files
	}
	// "0" is the character after "/".
	return t.files[sort.SearchStrings(t.files, dir+"/"):sort.SearchStrings(t.files, dir+"0")]
}

// A Path is where a name leads.
type Path struct {
	// Real passes through no link.
	Real  string
	IsDir bool
	// Links has the target of each link that was followed on the way.
	Links map[string]string
}

// maxLinks ends a circle of links.
const maxLinks = 40

// Find follows a name through any links.
func (t *Tree) Find(name string) (Path, error) {
	found := Path{Real: "."}
	for rest, followed := strings.Split(name, "/"), 0; len(rest) > 0; {
		next := path.Join(found.Real, rest[0])
		target, isLink := t.links[next]
		switch {
		case path.IsAbs(name) || !filepath.IsLocal(next) || filepath.IsAbs(target):
			return Path{}, fmt.Errorf("%s leads out of the repository", name)
		case !isLink:
			found.Real, rest = next, rest[1:]
		case followed == maxLinks:
			return Path{}, t.Missing(name)
		default:
			if followed++; found.Links == nil {
				found.Links = map[string]string{}
			}
			found.Links[next] = target
			rest = append(strings.Split(filepath.ToSlash(target), "/"), rest[1:]...)
		}
	}
	_, isFile := slices.BinarySearch(t.files, found.Real)
	if found.IsDir = !isFile; isFile || len(t.Under(found.Real)) > 0 {
		return found, nil
	}
	for _, submodule := range t.submodules {
		if strings.HasPrefix(found.Real+"/", submodule+"/") {
			return Path{}, Transientf("%s is a submodule that is not checked out", t.Name(submodule))
		}
	}
	return Path{}, t.Missing(name)
}

// Has reports whether a name leads to a file.
func (t *Tree) Has(name string) bool {
	found, err := t.Find(name)
	return err == nil && !found.IsDir
}

// CheckLinks fails if any link leads out of the tree. Argo CD then renders nothing of it.
func (t *Tree) CheckLinks() error {
	var bad []string
	for link := range t.links {
		if _, err := t.Find(link); err != nil && !IsMissing(err) && !IsUnknown(err) {
			bad = append(bad, link)
		}
	}
	if bad == nil {
		return nil
	}
	return yamlfile.Pos{File: t.Name(slices.Min(bad))}.Fault("the link leads out of the repository, so Argo CD refuses all of it",
		"remove the link, or point it at a file of the repository by a relative path")
}

// Open opens a file.
func (t *Tree) Open(name string) (*os.File, error) {
	found, err := t.Find(name)
	if err != nil {
		return nil, err
	}
	if found.IsDir {
		return nil, fmt.Errorf("%s is a folder", t.Name(name))
	}
	return os.OpenInRoot(t.root, found.Real)
}

// Read returns the content of a file, within the limit on size.
func (t *Tree) Read(name string) ([]byte, error) {
	file, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return yamlfile.ReadAll(t.Name(name), file)
}

// Unmarshal decodes a file of YAML or JSON.
func (t *Tree) Unmarshal(name string, into any) error {
	content, err := t.Read(name)
	if err != nil {
		return err
	}
	if err := yamlfile.Unmarshal(yamlfile.Text(content), into); err != nil {
		return yamlfile.Pos{File: t.Name(name)}.Errorf("%s", yamlfile.WithoutValues(err.Error()))
	}
	return nil
}
