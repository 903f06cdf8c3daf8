package argocdcm

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// applicationSource finds argocd-cm in the Helm values of an Application's source.
func applicationSource(source *yamlfile.Node) ([]*Source, error) {
	isArgoCD := source.Get("chart").Text() == argocd.ChartName
	values := source.Get("helm", "valuesObject")
	text := source.Get("helm", "values")
	// Argo CD ignores values where there is a valuesObject.
	if values.IsNull() && text.IsString() {
		embedded, err := text.Embedded()
		if err != nil {
			if isArgoCD || mentionsCustomizations(text) {
				return nil, err
			}
			// Another chart's values are not ours to judge.
			return nil, nil
		}
		values = embedded
	}
	sources := helmValues(values, isArgoCD)
	for _, s := range sources {
		s.ValueFiles = source.Get("helm", "valueFiles")
	}
	return sources, nil
}

// maxChartDepth is how far down parent charts can nest Argo CD's values.
const maxChartDepth = 3

// helmValues finds argocd-cm in a chart's values. Unless the chart is known to be
// Argo CD's, it takes the shallowest mappings that look like that chart's values.
func helmValues(values *yamlfile.Node, isArgoCD bool) []*Source {
	if isArgoCD {
		return []*Source{chartValues(values)}
	}
	level := []*yamlfile.Node{values}
	for range maxChartDepth {
		var sources []*Source
		var next []*yamlfile.Node
		for _, node := range level {
			s := chartValues(node)
			if s.hasCustomizations() || looksLikeChart(node) {
				sources = append(sources, s)
			}
			for _, field := range node.Fields() {
				if field.IsMap() {
					next = append(next, field)
				}
			}
		}
		if sources != nil {
			return sources
		}
		level = next
	}
	return nil
}

// chartMarks are paths that Argo CD's values often have, and other charts' seldom do.
var chartMarks = [][]string{
	{"configs", "cm"},
	{"configs", "params"},
	{"configs", "rbac"},
	{"configs", "repositories"},
	{"server", "config", "url"},
	{"repoServer"},
	{"applicationSet"},
}

func looksLikeChart(values *yamlfile.Node) bool {
	hasMark := slices.ContainsFunc(chartMarks, func(path []string) bool {
		return values.Get(path...).Exists()
	})
	// A key that stands one level too high has no effect, which lint should get to say.
	hasMisplacedKey := slices.ContainsFunc(values.Get("configs").Fields(), func(n *yamlfile.Node) bool {
		return Resembles(n.Key())
	})
	return values.Key() == argocd.ChartName || hasMark || hasMisplacedKey
}

// chartValues reads the values of Argo CD's chart. It takes its keys from
// configs.cm, and older versions of it from server.config.
func chartValues(values *yamlfile.Node) *Source {
	current := values.Get("configs", "cm")
	older := values.Get("server", "config")
	s := &Source{Form: HelmValues, Root: values, keys: current}
	if !current.Exists() && older.IsMap() {
		s.keys = older
	}
	s.addKeys(older)
	s.addKeys(current)
	return s
}
