package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// readRoots reads those that the user has named.
func (r *Reader) readRoots() (roots []*node) {
	for _, name := range r.Roots {
		if dir, isBuilt := BuiltFolder(name); isBuilt || input.IsFolder(name) {
			roots = append(roots, r.folderRoot(dir))
		} else {
			roots = append(roots, r.fileRoot(name))
		}
	}
	return roots
}

// BuiltFolder returns the folder that a path names, by itself or by its Chart.yaml or its
// kustomization, and reports whether Helm or Kustomize must build it.
func BuiltFolder(name string) (dir string, isBuilt bool) {
	markers := append([]string{kube.ChartFile}, kube.KustomizationNames...)
	if slices.Contains(markers, filepath.Base(name)) && input.IsRegular(name) {
		return filepath.Dir(name), true
	}
	return name, slices.ContainsFunc(markers, func(marker string) bool { return input.IsRegular(filepath.Join(name, marker)) })
}

func (r *Reader) newRoot(name string, out render.Output, err error) *node {
	root := &node{Entry: Entry{Kind: RootKind, Name: name, DefinedBy: name}}
	root.rendering, err = r.read(out, err, reading{})
	root.setState(err)
	return root
}

func (r *Reader) fileRoot(name string) *node {
	top := []string{r.Sources.Root}
	if input.IsWithin(filepath.Dir(name), top) && !input.IsWithin(name, top) {
		return r.newRoot(name, render.Output{}, errors.New("it is a link that leads out of the repository"))
	}
	content, err := yamlfile.ReadBytes(name)
	return r.newRoot(name, render.Output{Parts: []render.Part{render.File(name, content)}}, err)
}

func (r *Reader) folderRoot(dir string) *node {
	_, out, err := r.renderFolder(dir, defaultNamespace)
	return r.newRoot(dir, out, err)
}

// renderFolder renders a folder for which there is no Application, under the folder's own name.
func (r *Reader) renderFolder(dir, namespace string) (*argocd.Application, render.Output, error) {
	const maxReleaseName = 53
	app := &argocd.Application{ObjectMeta: metav1.ObjectMeta{Name: filepath.Base(input.RealPath(dir))}}
	if len(validation.IsDNS1123Label(app.Name)) > 0 || len(app.Name) > maxReleaseName {
		app.Name = "release-name"
	}
	app.Spec.Destination.Namespace = namespace
	inTree, err := filepath.Rel(input.RealPath(r.Sources.Root), input.RealPath(dir))
	if err != nil {
		return app, render.Output{}, err
	}
	src := argocd.Source{Path: filepath.ToSlash(inTree)}
	_, isBuilt := BuiltFolder(dir)
	src.Directory.Recurse = !isBuilt
	out, err := r.renderer.Folder(r.ctx, app, src)
	return app, out, err
}

var (
	argoCDKind    = regexp.MustCompile(`kind"?:\s*["']?(Application|ApplicationSet|AppProject)\b|secret-type`)
	clusterSecret = regexp.MustCompile(`secret-type"?:\s*["']?cluster`)
)

// filesWith returns the checkout's manifests and templates that speak of Argo CD, and have some text.
func (r *Reader) filesWith(pattern *regexp.Regexp) (files []string) {
	tree := r.store.Checkout
	check := func(file string) string {
		if !input.IsYAMLOrJSON(file) || slices.Contains(strings.Split(file, "/"), "testdata") {
			return ""
		}
		// A link is read as the file that it leads to, and one that cannot be read is no manifest.
		found, _ := tree.Find(file)
		content, _ := tree.Read(file)
		if text := yamlfile.Text(content); found.Real != file || !strings.Contains(text, "argoproj.io") || !pattern.MatchString(text) {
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
		if slices.Contains(kube.KustomizationNames, path.Base(file)) {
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
	for queue := r.filesWith(argoCDKind); len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		chart, _, isTemplate := strings.Cut("/"+file, "/templates/")
		c := candidate{file: tree.Name(file), isChart: isTemplate && tree.Has(path.Join(".", chart, kube.ChartFile))}
		if c.isChart {
			c.dir, file = tree.Name(chart), chart
		} else if slices.Contains(kube.KustomizationNames, path.Base(file)) {
			c.dir = tree.Name(path.Dir(file))
		}
		if !isSeen[file] && !isPatch[file] && listedBy[file] == nil {
			all = append(all, c)
		}
		if !isSeen[file] {
			isSeen[file], queue = true, append(queue, listedBy[file]...)
		}
	}
	slices.SortFunc(all, func(a, b candidate) int { return strings.Compare(a.file, b.file) })
	return all
}

// searchRoots walks from every candidate, and keeps those that no other leads to.
func (w *walk) searchRoots() error {
	candidates := w.candidates()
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
				return true
			}
		}
		return w.isNoRoot(root, candidates[position[root]])
	})
	clear(w.takenOver)
	return nil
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
	file := &kube.File{Name: c.file}
	isOther := c.isChart || c.dir == "" && (file.HasPlaceholders() || !kube.LooksLikeObject(file.Text()))
	if isOther {
		w.leftOut = append(w.leftOut, root.Name)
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
	if reused == nil {
		for _, n := range slices.Concat(w.roots, w.nodes) {
			n.group = ""
		}
		return
	}
	w.notes = append(w.notes, fmt.Sprintf("%s lead to Applications of the same names (%s), as overlays that exclude each other do, "+
		"so no two roots are compared; list those of one Argo CD under apps.roots in the project file, such as: apps: {roots: [%s]}",
		suggest.Some(distinct(rivals), 6), suggest.Some(distinct(reused), 3), rivals[0]))
}
