// Package argocdcm finds argocd-cm in a user's file, edits it there, and gives the
// health scripts that it holds.
//
// Teams keep argocd-cm in many forms: a ConfigMap or a patch to one, a
// kustomization, argo-helm values, an Application or a HelmRelease that installs
// Argo CD, or the operator's ArgoCD resource. [Find] and [One] give each as a
// [Source]: the keys that Argo CD would see, and where each is written. From there,
//
//   - [Source.Load] reads the customizations, and places any fault in the file;
//   - [Source.Edit] changes the file in its own form;
//   - [LoadScripts] gives each [Script], which runs and knows its lines in the file.
//
// "The blob" is the key resource.customizations, which holds one YAML map for many
// kinds. Package argocd says what the keys mean, package lua runs the scripts, and
// package yamlfile keeps the rest of the file as it was.
package argocdcm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Find returns each argocd-cm in an object, or in other YAML. It fails if one is inside a string
// that is not valid YAML.
func Find(root *yamlfile.Node) ([]*Source, error) {
	if root.IsList() {
		return asPatches(keep(jsonPatch(root))), nil
	}
	switch root.Get("kind").Text() {
	case "ConfigMap":
		return keep(configMap(root)), nil
	case "ArgoCD":
		return []*Source{operator(root)}, nil
	case "Application":
		spec := root.Get("spec")
		sources := spec.Get("sources").Items()
		if len(sources) > 0 {
			return findEach(sources, applicationSource)
		}
		return applicationSource(spec.Get("source"))
	case "HelmRelease":
		isArgoCD := root.Get("spec", "chart", "spec", "chart").Text() == argocd.ChartName
		return helmValues(root.Get("spec", "values"), isArgoCD), nil
	case "Kustomization", "Component":
		return kustomization(root)
	case "":
		return findWithoutKind(root)
	}
	return nil, nil
}

// findWithoutKind tries the forms that need no kind: a kustomization, kubectl's patch
// for the ConfigMap or for the operator's resource, and Helm values.
func findWithoutKind(root *yamlfile.Node) ([]*Source, error) {
	sources, err := kustomization(root)
	if sources != nil || err != nil {
		return sources, err
	}
	if root.Get("data").IsMap() {
		return asPatches(keep(configMap(root))), nil
	}
	if isOperatorPatch(root) {
		return asPatches([]*Source{operator(root)}), nil
	}
	return helmValues(root, false), nil
}

func asPatches(sources []*Source) []*Source {
	for _, s := range sources {
		s.IsPatch = true
	}
	return sources
}

func findEach(nodes []*yamlfile.Node, find func(*yamlfile.Node) ([]*Source, error)) ([]*Source, error) {
	var all []*Source
	for _, node := range nodes {
		sources, err := find(node)
		if err != nil {
			return nil, err
		}
		all = append(all, sources...)
	}
	return all, nil
}

// keep returns s if its name or its keys show it to be argocd-cm.
func keep(s *Source) []*Source {
	if s.hasCustomizations() || s.isNamed() || s.DeadBlob != nil {
		return []*Source{s}
	}
	return nil
}

func configMap(root *yamlfile.Node) *Source {
	s := &Source{Form: ConfigMap, Root: root, keys: root.Get("data")}
	s.addKeys(s.keys)
	return s
}

// mentionsCustomizations reports whether a string is worth parsing, and worth an
// error if it does not parse.
func mentionsCustomizations(n *yamlfile.Node) bool {
	mentions := func(word string) bool { return strings.Contains(n.Text(), word) }
	return mentions(argocd.BlobKey) || slices.ContainsFunc(operatorFields, mentions)
}

func findInDocument(root *yamlfile.Node) ([]*Source, error) {
	content, err := kube.ContentOf(root)
	if err != nil {
		return nil, err
	}
	var nodes []*yamlfile.Node
	for _, object := range content.Objects {
		nodes = append(nodes, object.Node)
	}
	return findEach(append(nodes, content.Others...), Find)
}

// One returns the file's only argocd-cm. An object with that name wins over
// anything that only has its keys.
func One(file *yamlfile.File) (*Source, error) {
	sources, err := findEach(file.Roots(), findInDocument)
	if err != nil {
		return nil, err
	}
	sources = preferNamed(sources)

	if len(sources) == 0 {
		const fix = "use a file with a ConfigMap named argocd-cm, " +
			"argo-helm values (add `configs: {cm: {}}` if they have no configs), " +
			"an Application that installs Argo CD, or an ArgoCD resource"
		return nil, yamlfile.Pos{File: file.Name, Line: 1}.Fault("no argocd-cm here", fix)
	}
	source := sources[0]
	if len(sources) > 1 {
		problem := fmt.Sprintf("a second argocd-cm, after the one on line %d", source.Root.Pos().Line)
		return nil, sources[1].Root.Pos().Fault(problem, "keep each in a file of its own")
	}
	hasValueFiles := source.ValueFiles != nil && len(source.ValueFiles.Items()) > 0
	if hasValueFiles && !source.hasCustomizations() {
		const problem = "the values are in other files, which anything here would override"
		return nil, source.ValueFiles.Pos().Fault(problem, "name the one that has configs.cm instead")
	}
	return source, nil
}

// Parse is [One] for a file's bytes. The name is used in positions.
func Parse(name string, content []byte) (*Source, error) {
	file, err := yamlfile.Parse(name, content)
	if err != nil {
		return nil, err
	}
	return One(file)
}

func preferNamed(sources []*Source) []*Source {
	var named []*Source
	for _, s := range sources {
		if s.isNamed() {
			named = append(named, s)
		}
	}
	if len(named) > 0 {
		return named
	}
	return sources
}
