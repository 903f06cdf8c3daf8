package render

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/machine/program"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A chart is its Chart.yaml, or its Chart.lock.
type chart struct {
	Name         string       `json:"name"`
	Version      string       `json:"version"`
	Dependencies []dependency `json:"dependencies"`
}

type dependency struct {
	Repository string `json:"repository"`
	Name       string `json:"name"`
	Version    string `json:"version"`
	Alias      string `json:"alias"`
}

// folder returns where a dependency is in the chart's own repository, if it is there.
func (d dependency) folder(dir string) (string, bool) {
	name, isLocal := strings.CutPrefix(d.Repository, "file://")
	return join(dir, name), isLocal
}

func (r release) readChart() (c chart, err error) {
	if err := r.tree.Unmarshal(path.Join(r.dir, kube.ChartFile), &c); err != nil {
		return c, FieldError{r.Path, err}
	}
	// A chart of apiVersion v1 lists its dependencies apart.
	if old := path.Join(r.dir, "requirements.yaml"); r.tree.Has(old) {
		err = r.tree.Unmarshal(old, &c)
	}
	r.folders[c.Name] = r.dir
	for _, d := range c.Dependencies {
		folder, isLocal := d.folder(r.dir)
		if !isLocal {
			folder = path.Join(r.dir, "charts", d.Name)
		}
		r.folders[c.Name+"/charts/"+cmp.Or(d.Alias, d.Name)] = folder
	}
	for _, folder := range r.folders {
		r.reached(r.tree, path.Join(folder, kube.ChartFile))
	}
	return c, err
}

// lacks reports whether nothing in the chart's own charts/ is named for a dependency.
func (r release) lacks(d dependency) bool {
	named := regexp.MustCompile(`^` + regexp.QuoteMeta(path.Join(r.dir, "charts", d.Name)) + `(/|$|-v?\d.*\.tgz$)`)
	return !slices.ContainsFunc(r.tree.Under(path.Join(r.dir, "charts")), named.MatchString)
}

// addDependencies does what "helm dependency build" does, but from our cache, and with no
// need for the user to have added each repository to Helm.
func (r release) addDependencies(dependencies []dependency) error {
	dependencies, err := r.locked(dependencies)
	if err != nil {
		return err
	}
	charts := filepath.Join(r.chart, "charts")
	stale, _ := filepath.Glob(filepath.Join(charts, "*.tgz"))
	for _, archive := range stale {
		err = errors.Join(err, os.Remove(archive))
	}
	for i, d := range dependencies {
		err = cmp.Or(err, r.addDependency(d, filepath.Join(charts, fmt.Sprintf("dependency-%d", i))))
	}
	return err
}

func (r release) addDependency(d dependency, to string) error {
	folder, isLocal := d.folder(r.dir)
	switch {
	case d.Repository == "", isLocal && path.Dir(folder) == path.Join(r.dir, "charts"):
		// It belongs in charts/, and Helm says so if it is not there.
		return nil
	case isLocal:
		return r.addLocal(d, folder, to)
	case !hasScheme.MatchString(d.Repository):
		return source.Unknownf("the dependency %s is from %s, a name that only Argo CD's settings can explain", d.Name, d.Repository)
	}
	archive, err := r.store.Archive(r.ctx, source.Chart{Repository: d.Repository, Name: d.Name, Version: d.Version})
	if err != nil {
		return err
	}
	return addArchive(archive, to)
}

func addArchive(archive, to string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	return source.WriteFile(to+".tgz", file)
}

func (r release) addLocal(d dependency, folder, to string) error {
	var local chart
	found, err := r.tree.Find(folder)
	if err = cmp.Or(err, r.tree.Unmarshal(path.Join(folder, kube.ChartFile), &local)); err != nil {
		return fmt.Errorf("the dependency %w", err)
	}
	if !source.Allows(d.Version, local.Version) {
		return yamlfile.Pos{File: r.tree.Name(path.Join(r.dir, kube.ChartFile))}.Fault(
			fmt.Sprintf("the dependency %s is at version %s, and %s is asked for", d.Name, local.Version, d.Version),
			"ask for the version that it has, and then update any Chart.lock")
	}
	if r.dry != nil {
		return r.copyFolder(r.tree, found.Real, to, 0)
	}
	archive, err := r.packages.Get(treePath{r.tree, found.Real}, func() (string, error) { return r.pack(found.Real) })
	if errors.As(err, new(program.Failure)) {
		// It refuses a chart whose own dependencies are missing, which Argo CD's build lets pass.
		return r.copyFolder(r.tree, found.Real, to, 0)
	}
	return cmp.Or(err, addArchive(archive, to))
}

type treePath struct {
	tree *source.Tree
	path string
}

// pack has Helm make an archive of a chart, and so obey that chart's own .helmignore.
func (r release) pack(folder string) (string, error) {
	dir, err := r.store.Scratch()
	if err != nil {
		return "", err
	}
	chart := filepath.Join(dir, "chart")
	if err := r.copyFolder(r.tree, folder, chart, 0); err != nil {
		return "", err
	}
	if _, err := r.run(program.Command{Name: program.Helm, Args: []string{"package", "--destination=" + dir, chart}}); err != nil {
		return "", err
	}
	archives, err := filepath.Glob(filepath.Join(dir, "*.tgz"))
	return strings.Join(archives, ""), err
}

// locked returns the dependencies at the versions that the lock file has, if there is one.
func (r release) locked(wanted []dependency) ([]dependency, error) {
	for _, name := range []string{"Chart.lock", "requirements.lock"} {
		var lock chart
		file := path.Join(r.dir, name)
		if !r.tree.Has(file) {
			continue
		}
		if err := r.tree.Unmarshal(file, &lock); err != nil {
			return nil, err
		}
		agree := func(want, has dependency) bool {
			return want.Name == has.Name && source.Allows(want.Version, has.Version)
		}
		if !slices.EqualFunc(wanted, lock.Dependencies, agree) {
			return nil, yamlfile.Pos{File: r.tree.Name(file)}.Fault(name+" is out of step with the chart's dependencies, which Helm refuses",
				"run helm dependency update, and commit "+name)
		}
		return lock.Dependencies, nil
	}
	return wanted, nil
}
