// Package render turns an Application's sources into manifests, as Argo CD's repo server does.
//
// Start with [Renderer.Application]. A repository is not trusted, so Helm and Kustomize work on a
// scratch copy of just the files that they need, and run nothing that the repository names.
// An error is one that Argo CD would have too, unless it is a [source.UnknownError].
package render

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"golang.org/x/sync/semaphore"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/machine/program"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Options describe the Argo CD that would render.
type Options struct {
	Version argocd.Version
	// Config is the data of its argocd-cm. Unless IsConfigWhole is set, it may have more.
	Config        map[string]string
	IsConfigWhole bool
	// Capabilities are those of its clusters, as far as the user has said.
	argocd.Capabilities
}

// A Renderer is safe for concurrent use.
type Renderer struct {
	Options
	store *source.Store
	// cores keeps the programs to one on each core, while others wait for the network.
	cores    *semaphore.Weighted
	versions parallel.Memo[program.Name, string]
	// packages has the archive of each local dependency.
	packages parallel.Memo[treePath, string]
}

// New returns a renderer for the sources of a store.
func New(store *source.Store, o Options) *Renderer {
	return &Renderer{Options: o, store: store, cores: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))}
}

// Output is what some sources give. After an error, it still has the Files that were reached.
type Output struct {
	Parts []Part
	// Again is what a second render gave, if that differs.
	Again []Part
	// Files has the files of a working tree that the manifests come from.
	Files []string
	// Notes say what was assumed or left out.
	Notes []string
}

// Application renders every source. Outside Argo CD's own namespace, its instance name is namespace_name.
func (r *Renderer) Application(ctx context.Context, app *argocd.Application, instanceName string) (all Output, err error) {
	if len(app.Sources()) == 0 {
		return all, errors.New("it has no source")
	}
	var again []Part
	isStable := true
	for _, src := range app.Sources() {
		j := &job{Renderer: r, ctx: ctx, app: app, instanceName: instanceName, Source: src}
		err = graver(err, j.render())
		all.Parts, all.Files, all.Notes = append(all.Parts, j.Parts...), append(all.Files, j.Files...), append(all.Notes, j.Notes...)
		if isStable = isStable && j.Again == nil; j.Again == nil {
			j.Again = j.Parts
		}
		again = append(again, j.Again...)
	}
	if !isStable {
		all.Again = again
	}
	return all, err
}

// Folder renders a source whose path is in the checkout, and which needs no URL.
func (r *Renderer) Folder(ctx context.Context, app *argocd.Application, src argocd.Source) (Output, error) {
	j := &job{Renderer: r, ctx: ctx, app: app, instanceName: app.Name, Source: src, tree: r.store.Checkout}
	err := j.renderFolder()
	return j.Output, err
}

// A job is the render of one source.
type job struct {
	*Renderer
	argocd.Source
	Output
	ctx          context.Context
	app          *argocd.Application
	instanceName string

	// dir is the source's folder in the tree, and scratch a folder for this job alone.
	tree         *source.Tree
	dir, scratch string
	// dry is set if the job only gathers its inputs, and runs nothing.
	dry *digester
}

func (j *job) render() (err error) {
	switch {
	case j.RepoURL == "":
		return errors.New("a source has no repoURL")
	case j.Plugin != nil:
		return errPlugin
	case j.Chart != "" && j.TargetRevision == "":
		return FieldError{j.Chart, fmt.Errorf("the chart %s has no targetRevision", j.Chart)}
	case j.Chart != "":
		j.tree, err = j.store.ChartTree(j.ctx, source.Chart{Repository: j.RepoURL, Name: j.Chart, Version: j.TargetRevision})
		j.Path = "."
	case j.Path == "" && len(j.app.Spec.Sources) > 0:
		return nil
	case j.Path == "":
		return errors.New("its source has neither a path nor a chart")
	default:
		j.tree, err = j.open(j.Source)
	}
	if err != nil {
		return FieldError{j.TargetRevision, err}
	}
	return j.renderFolder()
}

// open returns the repository of a source that names no chart.
func (j *job) open(src argocd.Source) (*source.Tree, error) {
	if strings.HasPrefix(src.RepoURL, "oci://") {
		// Helm can pull an artifact only if it is a chart.
		repository, name := path.Split(src.RepoURL)
		return j.store.ChartTree(j.ctx, source.Chart{Repository: repository, Name: name, Version: src.TargetRevision})
	}
	tree, err := j.store.Tree(j.ctx, src.RepoURL, src.TargetRevision)
	if err != nil {
		return nil, err
	}
	if j.dry != nil && tree == j.store.Checkout {
		j.dry.FollowsCheckout = true
	}
	return tree, tree.CheckLinks()
}

func (j *job) renderFolder() error {
	found, err := j.tree.Find(j.Path)
	if err == nil && !found.IsDir {
		err = fmt.Errorf("%s is a file, and must be a folder", j.tree.Name(j.Path))
	}
	if err != nil {
		return FieldError{j.Path, fmt.Errorf("the path %w", err)}
	}
	j.dir = found.Real
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + j.instanceName + ".yaml"} {
		if err := j.override(path.Join(j.dir, name)); err != nil {
			return err
		}
	}
	tool, err := j.tool()
	if err != nil {
		return err
	}
	if j.scratch, err = j.store.Scratch(); err != nil {
		return err
	}
	if err = tool(); j.dry != nil {
		err = cmp.Or(err, eachFile(j.scratch, j.dry.add))
	}
	return cmp.Or(err, os.RemoveAll(j.scratch))
}

// override lays a file over the source as a JSON merge patch. It cannot move the source.
func (j *job) override(file string) error {
	if !j.tree.Has(file) {
		return nil
	}
	var patch map[string]json.RawMessage
	if err := j.tree.Unmarshal(file, &patch); err != nil || len(patch) == 0 {
		return err
	}
	// Both were decoded from JSON, and so can be encoded.
	before, _ := json.Marshal(j.Source)
	changes, _ := json.Marshal(patch)
	after, err := jsonpatch.MergePatch(before, changes)
	var merged argocd.Source
	if err = cmp.Or(err, kube.Convert(json.RawMessage(after), &merged)); err != nil {
		return yamlfile.Pos{File: j.tree.Name(file)}.Errorf("%v", err)
	}
	j.Helm, j.Kustomize, j.Directory, j.Plugin = merged.Helm, merged.Kustomize, merged.Directory, merged.Plugin
	return nil
}

// tool returns what renders the source: the one that it has settings for, or else the one that its files call for.
func (j *job) tool() (func() error, error) {
	forHelm, forKustomize, forDirectory := !j.Helm.IsZero(), !j.Kustomize.IsZero(), !j.Directory.IsZero()
	switch {
	case j.Plugin != nil:
		return nil, errPlugin
	case forHelm && forKustomize, forDirectory && (forHelm || forKustomize):
		return nil, errors.New("a source may have settings for only one of helm, kustomize and directory")
	case forHelm:
		return j.helm, nil
	case forDirectory:
		return j.directory, nil
	case forKustomize, kustomizationIn(j.tree, j.dir) != "":
		return j.kustomize, nil
	case j.tree.Has(path.Join(j.dir, kube.ChartFile)):
		return j.helm, nil
	}
	return j.directory, nil
}

var errPlugin = source.Unknownf("a plugin renders it")

// substitute fills in Argo CD's build environment. An unknown name becomes empty.
func (j *job) substitute(text string) string {
	revision := j.tree.Revision
	return os.Expand(text, func(name string) string {
		return map[string]string{
			"$":                                 "$",
			"ARGOCD_APP_NAME":                   j.instanceName,
			"ARGOCD_APP_NAMESPACE":              j.app.Spec.Destination.Namespace,
			"ARGOCD_APP_PROJECT_NAME":           cmp.Or(j.app.Spec.Project, "default"),
			"ARGOCD_APP_REVISION":               revision,
			"ARGOCD_APP_REVISION_SHORT":         revision[:min(len(revision), 7)],
			"ARGOCD_APP_REVISION_SHORT_8":       revision[:min(len(revision), 8)],
			"ARGOCD_APP_SOURCE_PATH":            j.Path,
			"ARGOCD_APP_SOURCE_REPO_URL":        j.RepoURL,
			"ARGOCD_APP_SOURCE_TARGET_REVISION": j.TargetRevision,
		}[name]
	})
}

func (j *job) run(c program.Command) ([]byte, error) {
	if j.dry != nil {
		j.dry.add(string(c.Name), []byte(strings.ReplaceAll(strings.Join(c.Args, "\n"), j.scratch, "")))
		return nil, nil
	}
	if err := j.cores.Acquire(j.ctx, 1); err != nil {
		return nil, err
	}
	defer j.cores.Release(1)
	// Helm and Kustomize are Go programs that end soon, and would spend a fifth of their time on garbage.
	c.Env = append(c.Env, "GOGC="+cmp.Or(os.Getenv("GOGC"), "300"))
	return j.store.Run(j.ctx, c)
}

func switchedOn(switches map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(switches)), func(flag string) bool { return !switches[flag] })
}

// build runs the command that gives the manifests. If a chart's templates can give something
// else each time, it runs again to see whether they do.
func (j *job) build(c program.Command, uses *usage, split func([]byte) []Part) error {
	out, err := j.run(c)
	if err != nil || j.dry != nil {
		return err
	}
	if j.Parts = split(out); !uses.mayVary(j.ctx) {
		return nil
	}
	again, err := j.run(c)
	if err == nil && !bytes.Equal(out, again) {
		j.Again = split(again)
	}
	return err
}

// adviceFor says how to change a manifest that is not in the working tree, given the way for somebody else's.
func (j *job) adviceFor(way string) string {
	if j.tree.IsPinned {
		return "make the change in a later commit, and move the Application's targetRevision to that"
	}
	return "it comes from outside this repository, so " + way
}

// reached notes a file that manifests come from.
func (j *job) reached(tree *source.Tree, file string) {
	if tree.IsEditable {
		j.Files = append(j.Files, tree.Name(file))
	}
}

func (j *job) notef(format string, args ...any) {
	j.Notes = append(j.Notes, fmt.Sprintf(format, args...))
}
