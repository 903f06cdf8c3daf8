package gitops

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

var (
	argoCDKind = regexp.MustCompile(`kind\\?"?[:=]\s*\\?["']?(Application|ApplicationSet|AppProject)\b|secret-type`)
	// appsChart matches the charts whose only job is to make Applications from values.
	appsChart = regexp.MustCompile(`name"?:\s*["']?(argocd-apps|[\w-]*app-of-apps?)["']?\s`)
)

func mayHoldApplications(file, text string) bool {
	listsCharts := path.Base(file) == kube.ChartFile || isKustomization(file) && strings.Contains(text, "helmCharts")
	return strings.Contains(text, "argoproj.io") && argoCDKind.MatchString(text) || listsCharts && appsChart.MatchString(text)
}

func isKustomization(file string) bool {
	return (&kube.File{Name: file}).IsKustomization()
}

// filesThat returns those of the checkout's manifests and templates whose text passes a test.
func (r *Reader) filesThat(pass func(file, text string) bool) (files []string) {
	tree := r.store.Checkout
	check := func(file string) string {
		if !input.IsYAMLOrJSON(file) || slices.Contains(strings.Split(file, "/"), "testdata") {
			return ""
		}
		// A link is read as the file that it leads to, and one that cannot be read is no manifest.
		found, _ := tree.Find(file)
		content, _ := tree.Read(file)
		if found.Real != file || !pass(file, yamlfile.Text(content)) {
			return ""
		}
		return file
	}
	return slices.DeleteFunc(slices.Collect(parallel.Map(slices.Values(tree.Under(".")), check)), func(file string) bool { return file == "" })
}

// A candidate is what may be a root.
type candidate struct {
	// file is what another Application would read if it rendered the candidate.
	file string
	// dir is that of a chart or a kustomization.
	dir     string
	isChart bool
}

// candidates returns the files that hold Argo CD's kinds, with a chart or the outermost kustomization in place of what it holds.
func (r *Reader) candidates() (all []candidate) {
	tree := r.store.Checkout
	listedBy, isPatch := map[string][]string{}, map[string]bool{}
	for _, file := range tree.Under(".") {
		if isKustomization(file) {
			resources, patches := render.Listed(tree, file)
			for _, resource := range resources {
				listedBy[resource] = append(listedBy[resource], file)
			}
			for _, patch := range patches {
				isPatch[patch] = true
			}
		}
	}
	isSeen := map[string]bool{}
	for queue := r.filesThat(mayHoldApplications); len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		chart, _, isTemplate := strings.Cut("/"+file, "/templates/")
		if !isTemplate && path.Base(file) == kube.ChartFile {
			chart = path.Dir(file)
		}
		var c candidate
		if chartFile := path.Join(".", chart, kube.ChartFile); tree.Has(chartFile) {
			c.isChart, c.dir, file = true, tree.Name(path.Dir(chartFile)), chartFile
		} else if isKustomization(file) {
			c.dir = tree.Name(path.Dir(file))
		}
		if c.file = tree.Name(file); !isSeen[file] && !isPatch[file] && listedBy[file] == nil {
			all = append(all, c)
		}
		if !isSeen[file] {
			isSeen[file], queue = true, append(queue, listedBy[file]...)
		}
	}
	slices.SortFunc(all, func(a, b candidate) int { return strings.Compare(a.file, b.file) })
	return all
}

// A Search is what came of looking for the roots.
type Search struct {
	// Roots are those that gave anything, and Rivals those of them that exclude each other.
	Roots, Rivals []string
}

func (w *walk) search() Search {
	s := Search{Rivals: w.rivals}
	for _, root := range w.roots {
		if root.State != Rendered || len(root.all) > 0 {
			s.Roots = append(s.Roots, root.Name)
		}
	}
	return s
}

// searchRoots walks from every candidate, and keeps those that no other leads to.
func (w *walk) searchRoots() error {
	candidates := w.withoutSamples(w.candidates())
	w.roots = slices.Collect(parallel.Map(slices.Values(candidates), w.candidateRoot))
	if err := w.settle(); err != nil {
		return err
	}
	readers := map[string]map[*node]bool{}
	for _, n := range slices.Concat(w.roots, w.nodes) {
		for _, file := range n.files {
			if readers[file] == nil {
				readers[file] = map[*node]bool{}
			}
			readers[file][n.root()] = true
		}
	}
	position := map[*node]int{}
	for i, root := range w.roots {
		position[root] = i
	}
	w.roots = slices.DeleteFunc(w.roots, func(root *node) bool {
		for other := range readers[candidates[position[root]].file] {
			// Of two that lead to each other, the first stays.
			if other != root && (!readers[candidates[position[other]].file][root] || position[other] < position[root]) {
				w.ledTo[root.Name] = other.Name
				return true
			}
		}
		return w.isNoRoot(root, candidates[position[root]])
	})
	clear(w.takenOver)
	return nil
}

// withoutSamples keeps them if there is nothing else.
func (w *walk) withoutSamples(all []candidate) (others []candidate) {
	var samples []string
	for _, c := range all {
		if input.IsSample(input.PathFrom(w.Sources.Root, c.file)) {
			samples = append(samples, c.file)
		} else {
			others = append(others, c)
		}
	}
	if others == nil {
		return all
	}
	w.samples = samples
	return others
}

func (w *walk) candidateRoot(c candidate) (root *node) {
	if c.dir == "" {
		root = w.fileRoot(c.file)
	} else {
		root = w.folderRoot(c.dir)
	}
	root.group, root.area, root.isGuess = root.Name, cmp.Or(c.dir, filepath.Dir(c.file)), c.isChart
	return root
}

// isNoRoot is true of a candidate that fails because it is no manifest: Helm values that
// hold an Application, or a template that needs values from elsewhere.
func (w *walk) isNoRoot(root *node, c candidate) bool {
	if root.State != Failed {
		return false
	}
	file := &kube.File{Name: w.store.OnDisk(c.file)}
	isOther := c.isChart || c.dir == "" && (file.HasPlaceholders() || !kube.LooksLikeObject(file.Text()))
	if isOther {
		w.leftOut = append(w.leftOut, root)
	}
	return isOther
}

// joinGroups takes all that the search has found for one installation, unless roots reuse each other's names.
func (w *walk) joinGroups() {
	first := map[name]*node{}
	var reused, rivals []string
	for _, n := range w.nodes {
		key := n.name()
		key.group = ""
		if other := first[key]; other == nil {
			first[key] = n
		} else if other.group != n.group && n.app != nil {
			reused, rivals = append(reused, n.Name), append(rivals, other.group, n.group)
		}
	}
	if w.rivals = distinct(rivals); reused == nil {
		for _, n := range slices.Concat(w.roots, w.nodes) {
			n.group = ""
		}
		return
	}
	w.notes = append(w.notes, fmt.Sprintf("%s lead to Applications of the same names (%s), as overlays that exclude each other do, "+
		"so no two roots are compared; list those of one Argo CD under apps.roots in the project file, such as: apps: {roots: [%s]}",
		suggest.Some(w.rivals, 6), suggest.Some(distinct(reused), 3), w.rivals[0]))
}
