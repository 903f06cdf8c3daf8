package render

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A kustomization has the fields that make Kustomize read something. Like Kustomize, it reads their names in any case.
type kustomization struct {
	Resources, Bases, Components         []string
	Generators, Transformers, Validators []string

	PatchesStrategicMerge                  []string
	Patches, PatchesJSON6902, Replacements []struct{ Path string }
	ConfigMapGenerator, SecretGenerator    []dataFiles
	Crds, Configurations                   []string
	OpenAPI                                struct{ Path string }

	HelmGlobals                 helmGlobals
	HelmCharts                  []helmChart
	HelmChartInflationGenerator []struct{}
}

func (k kustomization) patchFiles() []string {
	patches := slices.DeleteFunc(slices.Clone(k.PatchesStrategicMerge), isInline)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJSON6902, k.Replacements) {
		patches = append(patches, patch.Path)
	}
	return slices.DeleteFunc(patches, func(name string) bool { return name == "" })
}

func (k kustomization) changesResources() bool {
	patches := len(k.PatchesStrategicMerge) + len(k.Patches) + len(k.PatchesJSON6902) + len(k.Replacements)
	return patches+len(k.Transformers)+len(k.Generators)+len(k.HelmCharts) > 0
}

type dataFiles struct {
	Files, Envs []string
	Env         string
}

// names leaves out the key that may stand before a file.
func (d dataFiles) names() []string {
	names := append(slices.Clone(d.Envs), d.Env)
	for _, file := range d.Files {
		names = append(names, file[strings.Index(file, "=")+1:])
	}
	return names
}

// A pluginConfig is the settings of a generator or a transformer.
type pluginConfig struct {
	APIVersion, Kind     string
	Path, TargetFilePath string
	Paths                []string
	Replacements         []struct{ Path string }
	dataFiles
	helmChart
	helmGlobals
}

// kustomizationIn returns the kustomization of a folder, or "".
func kustomizationIn(tree *source.Tree, dir string) string {
	for _, name := range kube.KustomizationNames {
		if file := path.Join(dir, name); tree.Has(file) {
			return file
		}
	}
	return ""
}

// A gatherer copies all that a kustomization reads, so that Kustomize needs nothing outside the
// scratch folder. It goes on past an error, so that the job knows each file that it reaches.
type gatherer struct {
	*job
	mirrors map[*source.Tree]mirror
	// taken has the resources of each folder so far, by its scratch path.
	taken map[string][]resource
	// resources and patches have the editable files, and urls those that Kustomize is to fetch.
	resources, patches, urls []string
	// inflates is a kustomization that has a chart, if any has.
	inflates string
	uses     usage
	err      error
}

// A resource is a file that a kustomization lists.
type resource struct {
	mirror
	name string
	// isOpaque is set for one that stands for whatever is fetched, generated or patched beside the files.
	isOpaque bool
}

func newGatherer(j *job) *gatherer {
	return &gatherer{job: j, mirrors: map[*source.Tree]mirror{}, taken: map[string][]resource{}}
}

// fail keeps the first error, unless a later one is more certain.
func (g *gatherer) fail(err error) { g.err = graver(g.err, err) }

func (g *gatherer) mirror(tree *source.Tree) mirror {
	if _, isKnown := g.mirrors[tree]; !isKnown {
		g.mirrors[tree] = mirror{tree, filepath.Join(g.scratch, "tree-"+strconv.Itoa(len(g.mirrors)))}
	}
	return g.mirrors[tree]
}

// reword has a message name the user's files, and not our copies.
func (g *gatherer) reword(said string) string {
	lines := slices.DeleteFunc(strings.Split(said, "\n"), func(line string) bool { return strings.HasPrefix(line, "# Warning:") })
	said = strings.TrimPrefix(strings.Join(strings.Fields(strings.Join(lines, " ")), " "), "Error: ")
	for _, m := range g.mirrors {
		said = strings.NewReplacer(input.RealPath(m.root)+"/", "", m.root+"/", "", m.root, ".").Replace(said)
	}
	return said
}

// A folder is one that has a kustomization, whose paths start there.
type folder struct {
	mirror
	dir, file string
}

// fault places an error at the kustomization's entry that has some text.
func (f folder) fault(written string, err error) error {
	if err == nil || source.IsUnknown(err) {
		return err
	}
	return PlacedError{f.Name(f.file), written, err}
}

// takeFolder returns the resources that the folder's kustomization lists, at any depth.
func (g *gatherer) takeFolder(m mirror, dir string) []resource {
	if resources, isTaken := g.taken[m.path(dir)]; isTaken {
		return resources
	}
	g.taken[m.path(dir)] = nil
	f := folder{m, dir, kustomizationIn(m.Tree, dir)}
	var k kustomization
	if err := m.Unmarshal(f.file, &k); err != nil {
		g.fail(err)
		return nil
	}
	// Kustomize refuses a folder that has two.
	for _, name := range kube.KustomizationNames {
		if m.Has(path.Join(dir, name)) {
			g.takeFiles(f, name)
		}
	}
	g.reached(m.Tree, f.file)
	var resources []resource
	urls := len(g.urls)
	for _, entry := range slices.Concat(k.Resources, k.Bases, k.Components) {
		listed, name := g.takeEntry(f, entry)
		if resources = append(resources, listed...); name != entry {
			g.fail(rewrite(m.path(f.file), func(fields map[string]any) { replaceItem(fields, entry, name) }))
		}
	}
	for _, entry := range slices.Concat(k.Generators, k.Transformers, k.Validators) {
		g.takePlugins(f, entry)
	}
	g.takeChanges(f, k)
	g.takeCharts(f, k)
	if k.changesResources() || len(g.urls) > urls {
		resources = append(resources, resource{isOpaque: true})
	}
	g.taken[m.path(dir)] = resources
	return resources
}

func replaceItem(fields map[string]any, old, replacement string) {
	for _, field := range fields {
		items, _ := field.([]any)
		for i, item := range items {
			if item == old {
				items[i] = replacement
			}
		}
	}
}

// takeChanges takes the files of patches, and of all else that a kustomization does to its resources.
func (g *gatherer) takeChanges(f folder, k kustomization) {
	for _, patch := range g.takeFiles(f, k.patchFiles()...) {
		g.patches = g.appendEditable(g.patches, patch)
	}
	for _, generator := range slices.Concat(k.ConfigMapGenerator, k.SecretGenerator) {
		for _, data := range g.takeFiles(f, generator.names()...) {
			g.reached(data.Tree, data.name)
		}
	}
	g.takeFiles(f, slices.Concat(k.Crds, k.Configurations, []string{k.OpenAPI.Path})...)
}

func (g *gatherer) appendEditable(names []string, r resource) []string {
	if g.reached(r.Tree, r.name); r.IsEditable {
		return append(names, r.Name(r.name))
	}
	return names
}

// isInline reports whether an entry is YAML itself, and not a path.
func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.Contains(entry, ": ") || strings.HasPrefix(entry, "{")
}

// takeEntry takes a file or a folder of resources. It returns them, and the entry as the scratch kustomization must have it.
func (g *gatherer) takeEntry(f folder, entry string) ([]resource, string) {
	m, name := f.mirror, join(f.dir, entry)
	local, notLocal := m.Find(name)
	if remote, isRemote := parseRemote(entry); isRemote && notLocal != nil {
		tree, err := g.store.Tree(g.ctx, remote.RepoURL, remote.TargetRevision)
		if err != nil {
			g.fail(f.fault(entry, err))
			return nil, entry
		}
		m, name = g.mirror(tree), remote.Path
		entry, _ = filepath.Rel(f.path(f.dir), m.path(name)) // Both are under the scratch folder.
	} else if !local.IsDir {
		files := g.takeFiles(f, entry)
		for _, file := range files {
			g.resources = g.appendEditable(g.resources, file)
		}
		return files, entry
	}
	found, err := m.find(name)
	if err == nil && kustomizationIn(m.Tree, found.Real) == "" {
		err = m.Missing(path.Join(name, "kustomization.yaml"))
	}
	if err != nil {
		g.fail(f.fault(entry, err))
		return nil, entry
	}
	return g.takeFolder(m, found.Real), entry
}

// takeFiles copies some files, and returns those that are in the tree.
func (g *gatherer) takeFiles(f folder, names ...string) (files []resource) {
	for _, name := range names {
		switch {
		case name == "":
		case isWeb(name) && g.store.Offline:
			g.fail(source.NeedsNetwork(name))
		case isWeb(name):
			g.urls = append(g.urls, name)
		case hasScheme.MatchString(name):
			g.fail(f.fault(name, fmt.Errorf("%s is neither in the repository nor on the web", name)))
		default:
			found, err := f.find(join(f.dir, name))
			if err == nil {
				files, err = append(files, resource{mirror: f.mirror, name: found.Real}), g.copyFile(f.Tree, found.Real, f.path(found.Real))
			}
			g.fail(f.fault(name, err))
		}
	}
	return files
}

// takePlugins takes the settings of generators or transformers, which must be Kustomize's own.
func (g *gatherer) takePlugins(f folder, entry string) {
	if isInline(entry) {
		g.takePlugin(f, []byte(entry))
		return
	}
	configs, name := g.takeEntry(f, entry)
	if name != entry || isWeb(entry) || slices.ContainsFunc(configs, func(r resource) bool { return r.isOpaque }) {
		g.fail(source.Unknownf("%s has a generator or a transformer, %s, that may be a plugin", f.Name(f.file), entry))
		return
	}
	for _, config := range configs {
		content, err := config.Read(config.name)
		g.fail(err)
		g.takePlugin(f, content)
	}
}

func (g *gatherer) takePlugin(f folder, content []byte) {
	for doc, err := range yamlfile.Split(f.Name(f.file), bytes.NewReader(content)) {
		var c *pluginConfig
		if err == nil {
			err = yamlfile.Unmarshal(string(doc.Alone()), &c)
		}
		switch {
		case err == nil && c == nil:
		case err != nil, c.APIVersion != "builtin":
			g.fail(source.Unknownf("%s has a plugin, %s", f.Name(f.file), cmp.Or(cmp.Or(c, &pluginConfig{}).Kind, "which cannot be read")))
		case c.Kind == "HelmChartInflationGenerator":
			g.takeCharts(f, kustomization{HelmGlobals: c.helmGlobals, HelmCharts: []helmChart{c.helmChart}})
		default:
			for _, replacement := range c.Replacements {
				c.Paths = append(c.Paths, replacement.Path)
			}
			g.takeFiles(f, slices.DeleteFunc(append(c.Paths, c.Path), isInline)...)
			g.takeFiles(f, append(c.names(), c.TargetFilePath)...)
		}
	}
}

// takeEdits takes the files that the Application adds, and returns the components to add.
func (g *gatherer) takeEdits(m mirror) (components []string) {
	f := folder{m, g.dir, kustomizationIn(m.Tree, g.dir)}
	for _, patch := range g.Kustomize.Patches {
		name, _ := patch["path"].(string)
		for _, file := range g.takeFiles(f, name) {
			g.patches = g.appendEditable(g.patches, file)
		}
	}
	for _, entry := range g.Kustomize.Components {
		if !g.Kustomize.IgnoreMissingComponents || kustomizationIn(m.Tree, join(g.dir, entry)) != "" {
			_, name := g.takeEntry(f, entry)
			components = append(components, name)
		}
	}
	return components
}

// Listed returns what a kustomization names in its own tree, without a look at any of that.
func Listed(tree *source.Tree, file string) (resources, patches []string) {
	var k kustomization
	_ = tree.Unmarshal(file, &k) // One that cannot be read lists nothing.
	find := func(names []string) (found []string) {
		for _, name := range names {
			if p, err := tree.Find(join(path.Dir(file), name)); err == nil && p.IsDir {
				found = append(found, kustomizationIn(tree, p.Real))
			} else if err == nil {
				found = append(found, p.Real)
			}
		}
		return found
	}
	return find(slices.Concat(k.Resources, k.Bases, k.Components)), find(k.patchFiles())
}
