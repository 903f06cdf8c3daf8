package project

import (
	"path"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func (p *Project) apps(name string, n *yamlfile.Node) error {
	folder := func(name string, n *yamlfile.Node) (dir Setting[string], err error) {
		err = setting(&dir, p.path)(name, n)
		return dir, err
	}
	return mapping(map[string]reader{
		"roots":        p.paths(&p.Apps.Roots),
		"repositories": value(&p.Apps.Repositories, dictionary(folder)),
		"clusters":     value(&p.Apps.Clusters, list(cluster)),
		"skip":         value(&p.Apps.Skip, list(glob)),
		"kubeVersion":  value(&p.Apps.KubeVersion, kubeVersion),
		"apiVersions":  value(&p.Apps.APIVersions, list(word)),
	})(name, n)
}

func cluster(name string, n *yamlfile.Node) (c argocd.Cluster, err error) {
	// A label may be empty.
	text := func(name string, n *yamlfile.Node) (string, error) {
		if n.IsMap() || n.IsList() {
			return word(name, n)
		}
		return n.Text(), nil
	}
	err = mapping(map[string]reader{
		"name": value(&c.Name, word), "server": value(&c.Server, word), "project": value(&c.Project, word),
		"labels": value(&c.Labels, dictionary(text)), "annotations": value(&c.Annotations, dictionary(text)),
	})(name, n)
	if err == nil && (c.Name == "" || c.Server == "") {
		err = n.Pos().Fault("each of "+name+" needs a name and a server", `"argocd cluster list" shows both`)
	}
	return c, err
}

func glob(name string, n *yamlfile.Node) (string, error) {
	pattern, err := word(name, n)
	if _, bad := path.Match(pattern, ""); bad != nil {
		err = n.Pos().Fault(name+" has "+pattern+", which is not a valid glob", "close its [, or write only a name and stars")
	}
	return pattern, err
}

func kubeVersion(name string, n *yamlfile.Node) (string, error) {
	text, err := word(name, n)
	if _, bad := version.ParseGeneric(text); err == nil && bad != nil {
		err = n.Pos().Fault(name+" is not a version of Kubernetes", `write one such as "1.34"`)
	}
	return text, err
}
