package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A pin is a place where the repository says which Argo CD it installs.
type pin struct {
	version argocd.Version
	// what is such as "the chart argo-cd 8.0.0".
	what, file string
	rank       rank
}

// A rank says which of two pins in one folder wins.
type rank int

const (
	// An image that is set for a chart, a kustomization or the operator replaces theirs.
	override rank = iota
	// A lock says what a range of charts came to.
	locked
	plain
)

const chartLock = "Chart.lock"

// chooseVersion returns the pins that count, and their version if they agree.
func chooseVersion(all []pin, config []string) (argocd.Version, []pin) {
	pins := slices.DeleteFunc(slices.Clone(all), func(p pin) bool {
		return slices.ContainsFunc(all, func(other pin) bool { return path.Dir(other.file) == path.Dir(p.file) && other.rank < p.rank })
	})
	// A script that installs Argo CD for the first time often lags behind what Argo CD then syncs.
	beside := slices.DeleteFunc(slices.Clone(pins), func(p pin) bool {
		return !slices.ContainsFunc(config, func(file string) bool { return path.Dir(file) == path.Dir(p.file) })
	})
	if len(beside) > 0 {
		pins = beside
	}
	disagrees := func(p pin) bool { return p.version.IsAssumed() || p.version.CompareMinor(pins[0].version) != 0 }
	if len(pins) == 0 || slices.ContainsFunc(pins, disagrees) {
		return argocd.Version{}, pins
	}
	return pins[0].version, pins[:1]
}

// mayInstall reports whether a file that is not YAML may hold the URL of Argo CD's manifests.
func mayInstall(file string) bool {
	return slices.Contains([]string{".sh", ".tf"}, path.Ext(file)) || slices.Contains([]string{"Makefile", "justfile"}, path.Base(file))
}

const tag = `(v?\d+\.\d+\.\d+(?:-rc\d+)?)`

var (
	// installURL is a file of Argo CD's manifests, or a remote base for Kustomize, in a line that is no comment.
	installURL = regexp.MustCompile(`(?m)^[^#\n]*argoproj/argo-cd(?:/(?:refs/tags/)?` + tag + `/manifests/|\S*\?(?:ref|version)=` + tag + `)`)
	image      = regexp.MustCompile(`(?:^|/)argoproj/argocd:` + tag)
	imageTag   = regexp.MustCompile("^" + tag + "$")
)

func pinsInText(file, text string) (pins []pin) {
	for _, match := range installURL.FindAllStringSubmatch(text, -1) {
		pins = append(pins, releasePin(file, "the install URL", cmp.Or(match[1], match[2]), plain))
	}
	return pins
}

// releasePin has the zero version for one that hookhealth does not know.
func releasePin(file, what, release string, r rank) pin {
	version, _ := argocd.ParseVersion(release)
	return pin{version: version, what: what + " " + release, file: file, rank: r}
}

// pinsInYAML takes the file's argocd-cm, or nil.
func pinsInYAML(file string, parsed *yamlfile.File, config *argocdcm.Source) (pins []pin) {
	addImage := func(text string, r rank) {
		// A digest says nothing of the version.
		if release, _, _ := strings.Cut(text, "@"); imageTag.MatchString(release) {
			pins = append(pins, releasePin(file, "the image", release, r))
		}
	}
	if config != nil {
		addImage(cmp.Or(config.Root.Get("global", "image", "tag").Text(), config.Root.Get("spec", "version").Text()), override)
	}
	for _, root := range parsed.Roots() {
		for _, replaced := range root.Get("images").Items() {
			if strings.HasSuffix(replaced.Get("name").Text(), "argoproj/argocd") {
				addImage(replaced.Get("newTag").Text(), override)
			}
		}
		// Other workloads use the image for its command line, in any version.
		if strings.HasSuffix(root.Get("metadata", "name").Text(), "application-controller") {
			for _, container := range root.Get("spec", "template", "spec", "containers").Items() {
				if match := image.FindStringSubmatch(container.Get("image").Text()); match != nil {
					addImage(match[1], plain)
				}
			}
		}
		pins = append(pins, chartPins(file, root)...)
	}
	return pins
}

// chartPins finds Argo CD's chart wherever a map has its name, its version and its repository: in a
// dependency, an Application, a set's template, a kustomization, a HelmRelease or a helmfile.
func chartPins(file string, n *yamlfile.Node) (pins []pin) {
	for _, child := range slices.Concat(n.Fields(), n.Items()) {
		pins = append(pins, chartPins(file, child)...)
	}
	chart, written := n.Get("chart").Text(), cmp.Or(n.Get("version").Text(), n.Get("targetRevision").Text())
	from := n.Get("repository").Text() + n.Get("repo").Text() + n.Get("repoURL").Text() + n.Get("sourceRef", "name").Text()
	if chart == "" && from != "" && !n.Get("targetRevision").Exists() {
		chart = n.Get("name").Text()
	}
	// Bitnami has a chart of the same name, with other numbers.
	if path.Base(chart) != argocd.ChartName || strings.Contains(from+chart, "bitnami") {
		return pins
	}
	if version, isPinned := argocd.VersionOfChart(written); isPinned {
		p := pin{version: version, what: "the chart " + argocd.ChartName + " " + written, file: file, rank: plain}
		if path.Base(file) == chartLock {
			p.rank = locked
		}
		pins = append(pins, p)
	}
	return pins
}
