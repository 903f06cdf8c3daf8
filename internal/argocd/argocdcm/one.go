package argocdcm

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// One returns the file's only argocd-cm. An object with that name wins over
// anything that only has its keys.
func One(file *yamlfile.File) (*Source, error) {
	sources, err := findEach(file.Roots(), Find)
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
