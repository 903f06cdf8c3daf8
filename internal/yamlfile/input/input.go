// Package input opens the paths that a user names, where "-" stands for
// standard input.
package input

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	// StdinPath is how a user names standard input.
	StdinPath = "-"
	// StdinName is how messages name it.
	StdinName = "<stdin>"
)

// Read returns an input's name for messages, and all of its content. If stdin is
// nil, "-" is a file like any other.
func Read(path string, stdin io.Reader) (name string, content []byte, err error) {
	if path == StdinPath && stdin != nil {
		content, err = yamlfile.ReadAll(StdinName, stdin)
		return StdinName, content, err
	}
	content, err = yamlfile.ReadBytes(path)
	return path, content, err
}

// IsFolder reports whether a path names a folder, or a link to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsRegular reports whether a path names an ordinary file, or a link to one. Opening anything
// else, such as a named pipe, could wait for ever.
func IsRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsLink reports whether the last part of a path is a symbolic link.
func IsLink(path string) bool {
	_, err := os.Readlink(filepath.Clean(path))
	return err == nil
}

// IsYAMLOrJSON reports whether a name ends in .yaml, .yml or .json, in any case.
func IsYAMLOrJSON(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

// RealPath returns a path that is absolute and passes through no link, so that two names
// of one thing give the same. What does not exist keeps its links.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if filepath.IsAbs(path) {
		return path
	}
	// The current folder may have been entered through a link, and ".." leads to its real parent.
	current, err := os.Getwd()
	if err != nil {
		return path
	}
	return filepath.Join(RealPath(current), path)
}

// A Folder is what a walk found under one path.
type Folder struct {
	// Files are in order of name, with those behind links to folders after the rest.
	Files []File
	// Errs has an error for each folder that cannot be read.
	Errs []error
	// Notes name the links that were not followed, and say why. They are no failures.
	Notes []string
	// Shares is set if the folder, or one in it, was walked under another name.
	Shares bool
}

// A File is anything in a folder but a folder. It may be a broken link, if it is named
// like YAML, JSON or Lua, so that reading it gives the error.
type File struct {
	Name string
	// Linked is set if a link to a folder led to the file.
	Linked bool
}

// Walk returns what is under each of the paths that names a folder. It leaves out hidden
// folders, and those whose name is in skip.
//
// A link to a folder is followed unless that folder has been walked. Links are taken last,
// so a folder that can be reached without one goes by its own name.
func Walk(paths []string, skip ...string) map[string]*Folder {
	w := walker{skip: skip, walked: map[string]bool{}}
	folders := map[string]*Folder{}
	var namedLinks []visit
	for _, path := range paths {
		if folders[path] != nil || !IsFolder(path) {
			continue
		}
		folders[path] = &Folder{}
		root := visit{name: path, realPath: RealPath(path), isAlias: IsLink(path), found: folders[path]}
		if root.isAlias {
			namedLinks = append(namedLinks, root)
		} else {
			w.walk(root)
		}
	}
	w.links = append(namedLinks, w.links...)
	for len(w.links) > 0 {
		link := w.links[0]
		w.links = w.links[1:]
		w.walk(link)
	}
	return folders
}

type walker struct {
	skip []string
	// walked has the real path of each folder that has been read.
	walked map[string]bool
	// links wait for their turn.
	links []visit
}

// A visit is a folder to read, and the place for what is in it.
type visit struct {
	name, realPath string
	// isAlias is set behind any link, and linked behind one that the user did not name.
	isAlias, linked bool
	found           *Folder
}

func (w *walker) walk(v visit) {
	if v.isAlias && w.walked[v.realPath] {
		v.found.Shares = true
		return
	}
	w.walked[v.realPath] = true

	entries, err := os.ReadDir(v.name)
	switch {
	case err != nil && v.linked:
		v.note("%v", yamlfile.FileError(v.name, err))
	case err != nil:
		v.found.Errs = append(v.found.Errs, yamlfile.FileError(v.name, err))
	}
	for _, entry := range entries {
		child := v
		child.name = filepath.Join(v.name, entry.Name())
		child.realPath = filepath.Join(v.realPath, entry.Name())
		switch {
		case entry.Type()&fs.ModeSymlink != 0:
			w.addLink(child)
		case !entry.IsDir():
			child.addFile()
		case !w.skips(child.name):
			w.walk(child)
		}
	}
}

// skips goes by a link's own name. In a mounted ConfigMap, every link leads to a hidden folder.
func (w *walker) skips(folder string) bool {
	name := filepath.Base(folder)
	return strings.HasPrefix(name, ".") || slices.Contains(w.skip, name)
}

func (w *walker) addLink(link visit) {
	info, err := os.Stat(link.name)
	isNamedLikeFile := IsYAMLOrJSON(link.name) || filepath.Ext(link.name) == ".lua"
	switch {
	case err == nil && !info.IsDir(), err != nil && isNamedLikeFile:
		link.addFile()
	case w.skips(link.name):
	case err != nil:
		link.note("%s: the link is broken", link.name)
	default:
		w.queue(link)
	}
}

func (w *walker) queue(link visit) {
	target := RealPath(link.name)
	// Such a link is a loop, and would also bring in everything beside the folder that was named.
	leadsUp := strings.HasPrefix(link.realPath, strings.TrimSuffix(target, separator)+separator)
	if leadsUp && !w.walked[target] {
		link.note("%s: the link leads to a folder above itself", link.name)
		return
	}
	link.realPath = target
	link.isAlias, link.linked = true, true
	w.links = append(w.links, link)
}

const separator = string(filepath.Separator)

func (v visit) addFile() {
	v.found.Files = append(v.found.Files, File{Name: v.name, Linked: v.linked})
}

func (v visit) note(format string, args ...any) {
	v.found.Notes = append(v.found.Notes, "skipped "+fmt.Sprintf(format, args...))
}

// IsTestFile reports whether a file lists fixtures, and what is expected of each.
func IsTestFile(name string) bool {
	return slices.Contains([]string{"health_test.yaml", "health_test.yml", "ignore_test.yaml", "ignore_test.yml"}, filepath.Base(name))
}

// Exists is also true of a broken link, which must give an error when it is read.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsWithin reports whether a path is one of some roots, or is under one.
func IsWithin(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		relative, err := filepath.Rel(RealPath(root), RealPath(path))
		return err == nil && filepath.IsLocal(relative)
	})
}

// Identity is the same for a file by whichever links its folder is reached. A link to
// a file counts apart, since it makes that file a part of another folder.
func Identity(name string) string {
	return filepath.Join(RealPath(filepath.Dir(name)), filepath.Base(name))
}

// PathFrom returns the way from a folder to a path, with slashes.
func PathFrom(dir, path string) string {
	path = RealPath(path)
	// There is no relative path to another drive on Windows.
	if relative, err := filepath.Rel(RealPath(dir), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// IsSample reports whether a path with slashes is in a folder for what looks like a manifest, and is not applied.
// A folder named test is not one, since it is as likely to be an environment's.
func IsSample(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(step string) bool {
		return slices.Contains([]string{"tests", "testdata", "fixtures", "example", "examples", "docs"}, step)
	})
}
