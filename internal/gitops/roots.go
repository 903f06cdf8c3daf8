package gitops

import (
	"errors"
	"path/filepath"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// readRoots reads those that the user has named.
func (r *Reader) readRoots() (roots []*node) {
	for _, name := range r.Roots {
		onDisk := r.store.OnDisk(name)
		switch dir, isBuilt := BuiltFolder(onDisk); {
		case r.borrowsRoots && input.IsRegular(name):
			content, err := yamlfile.ReadBytes(name)
			roots = append(roots, r.newRoot(name, render.Output{Parts: []render.Part{render.File(name, content)}}, err))
		case onDisk != name && !input.Exists(onDisk): // The change brings it.
		case isBuilt && dir != onDisk:
			roots = append(roots, r.folderRoot(filepath.Dir(name)))
		case input.IsFolder(onDisk):
			roots = append(roots, r.folderRoot(name))
		default:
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
	top, onDisk := []string{r.store.OnDisk(r.Sources.Root)}, r.store.OnDisk(name)
	if input.IsWithin(filepath.Dir(onDisk), top) && !input.IsWithin(onDisk, top) {
		return r.newRoot(name, render.Output{}, errors.New("it is a link that leads out of the repository; put the file itself there"))
	}
	content, err := yamlfile.ReadBytes(onDisk)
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
	inTree, err := filepath.Rel(input.RealPath(r.store.OnDisk(r.Sources.Root)), input.RealPath(r.store.OnDisk(dir)))
	if err != nil {
		return app, render.Output{}, err
	}
	src := argocd.Source{Path: filepath.ToSlash(inTree)}
	_, isBuilt := BuiltFolder(r.store.OnDisk(dir))
	src.Directory.Recurse = !isBuilt
	out, err := r.renderer.Folder(r.ctx, app, src)
	return app, out, err
}
