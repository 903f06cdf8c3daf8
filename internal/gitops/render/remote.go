package render

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

var (
	remoteHost = regexp.MustCompile(`^(?i:(?:https?|ssh)://[^/]+/|[a-z][\w-]*@[^/:]+[:/]|github\.com[:/])`)
	// repositoryEnds are Kustomize's ways to tell a repository from the path in it, in its order.
	repositoryEnds = []*regexp.Regexp{
		regexp.MustCompile(`^(.*_git/[^/]+)(.*)$`), regexp.MustCompile(`^(.*?)//(.*)$`),
		regexp.MustCompile(`^(.*?\.git)(/.*)?$`), regexp.MustCompile(`^([^/]+/[^/]+)(/.*)?$`),
	}
)

// parseRemote reads a resource that names a folder of another repository. A file on the web is none.
func parseRemote(entry string) (argocd.Source, bool) {
	address, query, _ := strings.Cut(strings.TrimPrefix(entry, "git::"), "?")
	host := remoteHost.FindString(address)
	options, _ := url.ParseQuery(query) // What can be read of it is enough.
	revision, rest := cmp.Or(options.Get("ref"), options.Get("version")), address[len(host):]
	saysGit := revision != "" || !isWeb(host) || strings.Contains(rest, "//") || strings.Contains(rest+"/", ".git/")
	if host == "" || input.IsYAMLOrJSON(address) && isWeb(host) || !saysGit && host != "https://github.com/" {
		return argocd.Source{}, false
	}
	if strings.HasPrefix(strings.ToLower(host), "github.com") {
		host = "https://github.com/"
	}
	for _, end := range repositoryEnds {
		if match := end.FindStringSubmatch(rest); match != nil {
			return argocd.Source{RepoURL: host + match[1], Path: path.Join(".", match[2]), TargetRevision: revision}, true
		}
	}
	return argocd.Source{}, false
}

type helmGlobals struct{ ChartHome, ConfigHome string }

// A helmChart is one that Kustomize has Helm render.
type helmChart struct {
	Name, Version, Repo                               string
	ReleaseName, Namespace, NameTemplate, KubeVersion string
	APIVersions                                       []string
	ValuesFile                                        string
	AdditionalValuesFiles                             []string
}

// takeCharts puts each chart where Kustomize looks before it would pull one.
func (g *gatherer) takeCharts(f folder, k kustomization) {
	if len(k.HelmChartInflationGenerator) > 0 || k.HelmGlobals.ConfigHome != "" {
		// Either can give Helm a plugin.
		g.fail(source.Unknownf("%s has helmChartInflationGenerator or a configHome, which may run a program", f.Name(f.file)))
	}
	for _, c := range k.HelmCharts {
		g.inflates = f.Name(f.file)
		g.takeFiles(f, append(c.AdditionalValuesFiles, c.ValuesFile)...)
		g.fail(f.fault(c.Name, g.takeChart(f, join(f.dir, cmp.Or(k.HelmGlobals.ChartHome, "charts")), c)))
	}
}

func (g *gatherer) takeChart(f folder, home string, c helmChart) error {
	// Kustomize hands these to Helm as they are.
	for _, word := range append(c.APIVersions, c.Name, c.ReleaseName, c.Namespace, c.NameTemplate, c.KubeVersion) {
		if strings.HasPrefix(word, "-") {
			return fmt.Errorf("the chart %s has %q, which Helm would take for an option", c.Name, word)
		}
	}
	if slices.ContainsFunc(c.AdditionalValuesFiles, func(name string) bool { return strings.Contains(name, ",") }) {
		return fmt.Errorf("the chart %s has a comma in the name of a value file", c.Name)
	}
	if c.Version != "" && c.Repo != "" {
		home += "/" + c.Name + "-" + c.Version
	}
	dir := path.Clean(home + "/" + c.Name)
	tree, from := f.Tree, "."
	found, err := f.find(dir)
	if source.IsMissing(err) && c.Repo != "" {
		tree, err = g.store.ChartTree(g.ctx, source.Chart{Repository: c.Repo, Name: c.Name, Version: c.Version})
	} else {
		from, dir = found.Real, found.Real
	}
	if err != nil {
		return err
	}
	g.reached(tree, path.Join(from, kube.ChartFile))
	for _, file := range tree.Under(path.Join(from, "templates")) {
		g.resources = g.appendEditable(g.resources, resource{mirror: mirror{Tree: tree}, name: file})
	}
	if err := g.copyFolder(tree, from, f.path(dir), 0); err != nil || g.dry != nil {
		return err
	}
	return g.uses.scan(f.path(dir))
}
