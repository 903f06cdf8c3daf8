// Package kustomize says what the kustomizations around a file do with it.
//
// Start with an empty [Index]. The package builds nothing: it reads only which files
// a kustomization names.
package kustomize

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Use is what becomes of a file. Of two uses, the greater counts.
type Use int

const (
	// Plain is for a file that no kustomization has a say in.
	Plain Use = iota
	// Unlisted is for a file beside a kustomization, which none names.
	Unlisted
	// Patch is for a file that holds parts of objects.
	Patch
	// Listed is for a file that is named in any other way, as a resource is.
	Listed
)

// fileNames are the names that Kustomize looks for in a folder.
var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsKustomization reports whether a file has a name that Kustomize looks for.
func IsKustomization(file string) bool { return slices.Contains(fileNames, filepath.Base(file)) }

// An Index remembers the kustomizations that it has read. The zero value is empty.
type Index struct {
	// hasKustomization has every folder that was looked in. All paths are absolute.
	hasKustomization map[string]bool
	uses             map[string]Use
}

// ReadAround reads the kustomizations in a file's folder and in those above it. One
// can name a file anywhere, so call it for all the files before the first [Index.Use].
func (x *Index) ReadAround(file string) {
	if x.uses == nil {
		x.hasKustomization, x.uses = map[string]bool{}, map[string]Use{}
	}
	for folder := filepath.Dir(absolute(file)); ; folder = filepath.Dir(folder) {
		if _, isKnown := x.hasKustomization[folder]; isKnown {
			return
		}
		x.hasKustomization[folder] = x.readFolder(folder)
	}
}

// Use returns what becomes of a file.
func (x *Index) Use(file string) Use {
	x.ReadAround(file)
	path := absolute(file)
	if use, isNamed := x.uses[path]; isNamed {
		return use
	}
	if x.hasKustomization[filepath.Dir(path)] && !IsKustomization(path) {
		return Unlisted
	}
	return Plain
}

// readFolder reports whether a folder has a kustomization that says what it lists.
// Without one, no file is left out.
func (x *Index) readFolder(folder string) bool {
	for _, name := range fileNames {
		root := read(filepath.Join(folder, name))
		if root == nil {
			continue
		}
		for _, field := range root.Fields() {
			x.addNames(folder, field, useOf(field.Key()))
		}
		return !slices.ContainsFunc(root.Get("resources").Items(), isPlaceholder)
	}
	return false
}

// read returns nil unless the file is Kustomize's. Flux has a kind of the same name.
func read(path string) *yamlfile.Node {
	// Opening a named pipe could wait for ever.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := yamlfile.Read(path)
	if err != nil || len(file.Roots()) == 0 {
		return nil
	}
	root := file.Roots()[0]
	apiVersion := root.Get("apiVersion").Text()
	isKustomizes := apiVersion == "" || strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/")
	if !root.IsMap() || !isKustomizes {
		return nil
	}
	return root
}

func useOf(field string) Use {
	if strings.HasPrefix(field, "patches") {
		return Patch
	}
	return Listed
}

// addNames takes every string for a path, so that it misses no field that can hold one.
func (x *Index) addNames(folder string, node *yamlfile.Node, use Use) {
	for _, child := range slices.Concat(node.Fields(), node.Items()) {
		x.addNames(folder, child, use)
	}
	// A generator's file may be written as key=path.
	_, afterKey, _ := strings.Cut(node.Text(), "=")
	for _, name := range []string{node.Text(), afterKey} {
		if name != "" {
			path := filepath.Join(folder, name)
			x.uses[path] = max(x.uses[path], use)
		}
	}
}

func isPlaceholder(resource *yamlfile.Node) bool {
	return !resource.IsString() || strings.ContainsAny(resource.Text(), "{$")
}

func absolute(path string) string {
	full, err := filepath.Abs(path)
	if err != nil {
		return filepath.Clean(path)
	}
	return full
}
