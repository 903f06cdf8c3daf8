package render

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/machine/program"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func (j *job) kustomize() error {
	g := newGatherer(j)
	m := g.mirror(j.tree)
	file := kustomizationIn(j.tree, j.dir)
	if file == "" {
		return FieldError{j.Path, j.tree.Missing(path.Join(j.dir, "kustomization.yaml"))}
	}
	g.takeFolder(m, j.dir)
	components := g.takeEdits(m)
	if j.dry != nil && g.urls != nil {
		j.dry.IsPartial = true
	}
	options := j.buildOptions()
	flags, err := g.buildFlags(options)
	if err = cmp.Or(g.err, err); err != nil {
		return err
	}
	origin := Origin{Name: j.tree.Name(file), IsEditable: j.tree.IsEditable, Files: slices.Concat(g.resources, g.patches)}
	if origin.Advice = "no file of yours holds the manifest, so make the change with a patch in this kustomization"; !origin.IsEditable {
		origin.Advice = j.adviceFor("make the change with a patch under kustomize.patches in the Application's source")
	}
	if err = j.edit(m.path(file), components); err == nil {
		c := program.Command{Name: program.Kustomize, Args: slices.Concat([]string{"build"}, flags, []string{"--", m.path(j.dir)})}
		err = j.build(c, &g.uses, func(out []byte) []Part { return []Part{{Origin: origin, Text: out}} })
	}
	failure, hasFailed := errors.AsType[program.Failure](err)
	if !hasFailed {
		return err
	}
	said := g.reword(string(failure))
	for _, url := range g.urls {
		if strings.Contains(said, url) {
			return source.Transientf("%s cannot be fetched: %s", url, withoutValues(said))
		}
	}
	if !j.IsConfigWhole && strings.Contains(said, "is not in or below") {
		return needsOption(origin.Name+" reads a file outside its folder", "--load-restrictor LoadRestrictionsNone")
	}
	return yamlfile.Pos{File: origin.Name}.Errorf("kustomize: %s", withoutValues(said))
}

// needsOption is for a build that fails unless argocd-cm, which is not known, has an option.
func needsOption(why, option string) error {
	return source.Unknownf("%s, which needs %s in kustomize.buildOptions; list your argocd-cm under config in the project file, "+
		"with exclude: all unless it is to hold hookhealth's checks", why, option)
}

// safeOptions are those of "kustomize build" that run nothing and write nothing. Each is true if it takes a value.
var safeOptions = map[string]bool{
	"--enable-helm": false, "--enable-managedby-label": false,
	"--load-restrictor": true, "--reorder": true, "--helm-kube-version": true, "--helm-api-versions": true,
}

// buildOptions returns the safe ones of argocd-cm, each as one argument.
func (j *job) buildOptions() (options []string) {
	key := strings.TrimSuffix("kustomize.buildOptions."+j.Kustomize.Version, ".")
	for words := strings.Fields(j.Config[key]); len(words) > 0; words = words[1:] {
		name, _, hasValue := strings.Cut(words[0], "=")
		switch takesValue, isSafe := safeOptions[name]; {
		case takesValue && !hasValue && len(words) > 1:
			options, words = append(options, name+"="+words[1]), words[1:]
		case isSafe:
			options = append(options, words[0])
		case strings.HasPrefix(name, "-"):
			j.notef("%s of %s is left out, since it may run a program", name, key)
		}
	}
	return options
}

// buildFlags lets Kustomize run Helm only for charts that have been seen, and copied from the cache.
func (g *gatherer) buildFlags(options []string) ([]string, error) {
	enablesHelm := func(option string) bool { return option == "--enable-helm" || option == "--enable-helm=true" }
	switch {
	case g.inflates == "":
		return slices.DeleteFunc(options, enablesHelm), nil
	case !slices.ContainsFunc(options, enablesHelm) && !g.IsConfigWhole:
		return nil, needsOption(g.inflates+" has a chart", "--enable-helm")
	case !slices.ContainsFunc(options, enablesHelm):
		return nil, yamlfile.Pos{File: g.inflates}.Fault("the kustomization has a chart, and Argo CD does not let Kustomize run Helm",
			"add --enable-helm to kustomize.buildOptions in argocd-cm, or list the file that does under config")
	case g.uses.fetchesSchema && g.store.Offline:
		return nil, source.NeedsNetwork("the schema of a chart in " + g.inflates)
	}
	capabilities, err := g.capabilities(g.Kustomize.Capabilities)
	options = append(options, "--helm-kube-version="+capabilities.KubeVersion)
	for _, api := range capabilities.APIVersions {
		options = append(options, "--helm-api-versions="+api)
	}
	return options, cmp.Or(err, g.checkHelm())
}

// edit changes the scratch kustomization as Argo CD does. An overlay on top of it would differ: a prefix would add up.
func (j *job) edit(file string, components []string) (err error) {
	k := j.Kustomize
	run := func(command string, switches map[string]bool, values ...string) {
		if err != nil || len(values) == 0 || values[0] == "" {
			return
		}
		args := slices.Concat(strings.Fields("edit "+command), switchedOn(switches), []string{"--"}, values)
		_, err = j.run(program.Command{Name: program.Kustomize, Args: args, Dir: filepath.Dir(file)})
	}
	var images, replicas []string
	for _, image := range k.Images {
		images = append(images, j.substitute(image))
	}
	for _, r := range k.Replicas {
		replicas = append(replicas, r.Name+"="+r.Count.String())
	}
	run("set nameprefix", nil, k.NamePrefix)
	run("set namesuffix", nil, k.NameSuffix)
	run("set image", nil, images...)
	run("set replicas", nil, replicas...)
	run("add label", map[string]bool{
		"--force": k.ForceCommonLabels, "--without-selector": k.LabelWithoutSelector, "--include-templates": k.LabelIncludeTemplates,
	}, j.pairs(k.CommonLabels, true)...)
	run("add annotation", map[string]bool{"--force": k.ForceCommonAnnotations}, j.pairs(k.CommonAnnotations, k.CommonAnnotationsEnvsubst)...)
	run("set namespace", nil, k.Namespace)
	if err == nil && len(k.Patches) > 0 {
		err = rewrite(file, func(fields map[string]any) {
			patches, _ := fields["patches"].([]any)
			for _, patch := range k.Patches {
				patches = append(patches, patch)
			}
			fields["patches"] = patches
		})
	}
	run("add component", nil, components...)
	return err
}

func (j *job) pairs(values map[string]string, substitutes bool) (pairs []string) {
	for key, value := range values {
		if substitutes {
			value = j.substitute(value)
		}
		pairs = append(pairs, key+":"+value)
	}
	slices.Sort(pairs)
	return pairs
}

// rewrite changes the fields of a scratch kustomization.
func rewrite(file string, change func(fields map[string]any)) error {
	content, err := os.ReadFile(file)
	fields := map[string]any{}
	if err = cmp.Or(err, yamlfile.Unmarshal(yamlfile.Text(content), &fields)); err != nil {
		return fmt.Errorf("edit the kustomization: %w", err)
	}
	change(fields)
	content, err = yaml.Marshal(fields)
	return cmp.Or(err, os.WriteFile(file, content, 0o600))
}
