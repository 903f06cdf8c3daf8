package render

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// copyFile copies a file of a tree to a scratch path. A dry job saves the writing, unless it will edit or unpack the copy.
func (j *job) copyFile(tree *source.Tree, name, to string) error {
	if j.dry != nil && path.Ext(to) != ".tgz" && !slices.Contains(kube.KustomizationNames, filepath.Base(to)) {
		// One that is too large to read whole is copied after all.
		if content, err := tree.Read(name); err == nil {
			j.dry.add(strings.TrimPrefix(to, j.scratch), content)
			return nil
		}
	}
	file, err := tree.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return source.WriteFile(to, file)
}

// maxLinkDepth ends the copy of a folder that holds a link to itself.
const maxLinkDepth = 4

// copyFolder puts what each link leads to in the link's place, as Helm reads it.
func (j *job) copyFolder(tree *source.Tree, dir, to string, depth int) error {
	if depth > maxLinkDepth {
		return fmt.Errorf("the links in %s go round in a circle", tree.Name(dir))
	}
	for _, name := range tree.Under(dir) {
		found, err := tree.Find(name)
		target := filepath.Join(to, strings.TrimPrefix(name, dir+"/"))
		switch {
		case err != nil:
		case found.IsDir:
			err = j.copyFolder(tree, found.Real, target, depth+1)
		default:
			err = j.copyFile(tree, found.Real, target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachFile reads every file under a scratch folder, and those in each chart's archive in place of that.
func eachFile(dir string, visit func(name string, content []byte)) error {
	return filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		unpack := func(name string, r io.Reader) error {
			content, err := io.ReadAll(r)
			visit(name, content)
			return err
		}
		if path.Ext(name) == ".tgz" && source.ReadArchive(name, unpack) == nil {
			return nil
		}
		content, err := os.ReadFile(name)
		visit(filepath.ToSlash(strings.TrimPrefix(name, dir)), content)
		return err
	})
}

// A mirror is a scratch folder that has some files of a tree, each in its own place.
type mirror struct {
	*source.Tree
	root string
}

func (m mirror) path(name string) string { return filepath.Join(m.root, name) }

// find makes the links on the way to a name, since Kustomize tells a link from what it leads to.
func (m mirror) find(name string) (source.Path, error) {
	found, err := m.Find(name)
	for link, target := range found.Links {
		err = errors.Join(err, os.MkdirAll(m.path(path.Dir(link)), 0o700))
		if made := os.Symlink(target, m.path(link)); !errors.Is(made, fs.ErrExist) {
			err = errors.Join(err, made)
		}
	}
	return found, err
}

// join is [path.Join], except that an absolute path stays so, for the tree to refuse.
func join(dir, name string) string {
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return "/" + strings.TrimPrefix(name, "/")
	}
	return path.Join(dir, name)
}
