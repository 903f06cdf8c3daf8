package kube

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// KustomizationNames are the names that Kustomize looks for in a folder.
var KustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsKustomization reports whether a file has a name that Kustomize looks for.
func (f *File) IsKustomization() bool {
	return slices.Contains(KustomizationNames, filepath.Base(f.Name))
}

// kustomizations has the use of each absolute path that one names. Nothing is built for that.
type kustomizations map[string]Use

// setUses reads the kustomizations in the folder of each file, and in those above it.
func setUses(files []*File) {
	x, hasKustomization := kustomizations{}, map[string]bool{}
	for _, file := range files {
		for folder := filepath.Dir(absolute(file.Name)); ; folder = filepath.Dir(folder) {
			if _, isKnown := hasKustomization[folder]; isKnown {
				break
			}
			hasKustomization[folder] = x.readFolder(folder)
		}
	}
	// A kustomization can name a file anywhere, so all are read first.
	for _, file := range files {
		path := absolute(file.Name)
		file.Use = x[path]
		if file.Use == Plain && hasKustomization[filepath.Dir(path)] && !file.IsKustomization() {
			file.Use = Unlisted
		}
	}
}

// readFolder reports whether a folder has a kustomization that says what it lists.
// Without one, no file is left out.
func (x kustomizations) readFolder(folder string) bool {
	for _, name := range KustomizationNames {
		root := readKustomization(filepath.Join(folder, name))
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

// readKustomization returns nil unless the file is Kustomize's. Flux has a kind of the same name.
func readKustomization(path string) *yamlfile.Node {
	if !input.IsRegular(path) {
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
func (x kustomizations) addNames(folder string, node *yamlfile.Node, use Use) {
	for _, child := range slices.Concat(node.Fields(), node.Items()) {
		x.addNames(folder, child, use)
	}
	// A generator's file may be written as key=path.
	_, afterKey, _ := strings.Cut(node.Text(), "=")
	for _, name := range []string{node.Text(), afterKey} {
		if name != "" {
			path := filepath.Join(folder, name)
			x[path] = max(x[path], use)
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
