package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/machine/program"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// assumedKubeVersion stands in for the cluster's. Helm's own default can be many years old.
const assumedKubeVersion = "1.34.0"

// A release is the render of a chart.
type release struct {
	*job
	// chart is the scratch copy.
	chart string
	// folders has the folder in the tree of the chart and of each local dependency, by what Helm calls it.
	folders map[string]string
	// names has what to call each scratch file in a message.
	names map[string]string
}

func (j *job) helm() error {
	r := release{job: j, chart: filepath.Join(j.scratch, "chart"), folders: map[string]string{}, names: map[string]string{}}
	r.names[r.chart] = j.tree.Name(j.dir)
	chart, err := r.readChart()
	if err != nil {
		return err
	}
	flags, err := r.flags()
	if err = cmp.Or(err, r.copyFolder(j.tree, j.dir, r.chart, 0)); err != nil {
		return err
	}
	// Argo CD fetches dependencies only once Helm misses one, so a stale copy in the repository is used.
	isBare := len(chart.Dependencies) > 0 && len(j.tree.Under(path.Join(j.dir, "charts"))) == 0
	if !isBare {
		err = r.template(flags)
	}
	// A dry job has no Helm to ask.
	mayMiss := j.dry != nil && slices.ContainsFunc(chart.Dependencies, r.lacks)
	if isBare || mayMiss || err != nil && strings.Contains(err.Error(), "but missing in charts") {
		if err = r.addDependencies(chart.Dependencies); err == nil {
			err = r.template(flags)
		}
	}
	if failure, ok := errors.AsType[program.Failure](err); ok {
		return r.explain(string(failure))
	}
	return err
}

func (r release) flags() ([]string, error) {
	h := r.Helm
	flags, err := r.valueFlags()
	capabilities, badVersion := r.capabilities(h.Capabilities)
	flags = append(flags, "--namespace="+cmp.Or(h.Namespace, r.app.Spec.Destination.Namespace, "default"),
		"--kube-version="+capabilities.KubeVersion, "--api-versions="+strings.Join(capabilities.APIVersions, ","))
	switches := map[string]bool{"--include-crds": !h.SkipCrds, "--skip-schema-validation": h.SkipSchemaValidation, "--skip-tests": h.SkipTests}
	return append(flags, switchedOn(switches)...), cmp.Or(err, badVersion)
}

var builtinAPIs = sync.OnceValue(kinds.APIVersions)

// capabilities returns those that a source gives, or else the cluster's.
func (j *job) capabilities(own argocd.Capabilities) (argocd.Capabilities, error) {
	if len(own.APIVersions) == 0 {
		own.APIVersions = slices.Concat(builtinAPIs(), j.APIVersions)
	}
	written := cmp.Or(own.KubeVersion, j.KubeVersion, assumedKubeVersion)
	parsed, err := version.ParseGeneric(written)
	if err != nil {
		return own, FieldError{written, fmt.Errorf("the kubeVersion %q is not a version", written)}
	}
	own.KubeVersion = parsed.String()
	return own, nil
}

func (r release) template(flags []string) error {
	var uses usage
	if r.dry != nil {
		return r.build(program.Command{Name: program.Helm, Args: append(flags, r.Helm.ReleaseName)}, &uses, nil)
	}
	if err := cmp.Or(r.checkHelm(), uses.scan(r.scratch)); err != nil {
		return err
	}
	if uses.fetchesSchema && r.store.Offline && !r.Helm.SkipSchemaValidation {
		flags = append(flags, "--skip-schema-validation")
		r.notef("the values of %s are not checked against its schema, which needs the network", r.tree.Name(r.dir))
	}
	build := func(more ...string) error {
		args := slices.Concat([]string{"template"}, flags, more, []string{"--", cmp.Or(r.Helm.ReleaseName, r.app.Name), r.chart})
		return r.build(program.Command{Name: program.Helm, Args: args}, &uses, r.split)
	}
	err := build()
	// Many charts refuse a cluster that lacks some operator's API, and the real one may well have that.
	lacking := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(uses.apiVersions))), func(api string) bool {
		group, _, _ := strings.Cut(api, "/")
		return !strings.Contains(group, ".") || kinds.IsBuiltinGroup(group)
	})
	mayLack := len(lacking) > 0 && len(r.APIVersions)+len(r.Helm.APIVersions) == 0
	if mayLack && errors.As(err, new(program.Failure)) && build("--api-versions="+strings.Join(lacking, ",")) == nil {
		r.notef("%s renders only if the cluster has %s, which is assumed; list what it has under apps.apiVersions",
			r.tree.Name(r.dir), suggest.Some(lacking, 3))
		return nil
	}
	return err
}

// checkHelm notes a Helm that is not of the same major version as Argo CD's.
func (j *job) checkHelm() error {
	if j.dry != nil {
		return nil
	}
	installed, err := j.versions.Get(program.Helm, func() (string, error) {
		out, err := j.run(program.Command{Name: program.Helm, Args: []string{"version", "--template={{.Version}}"}})
		return strings.TrimSpace(string(out)), err
	})
	wanted := "3"
	if j.Version.Has(argocd.Helm4) {
		wanted = "4"
	}
	if err == nil && !strings.HasPrefix(installed, "v"+wanted+".") {
		j.notef("your helm is %s, and Argo CD %s has Helm %s, which renders some charts differently", installed, j.Version, wanted)
	}
	return err
}

const sourceComment = "---\n# Source: "

// split cuts Helm's output where it names a template.
func (r release) split(out []byte) (parts []Part) {
	// Argo CD drops the last line break, and each part is given one back.
	out = bytes.TrimSuffix(bytes.TrimSuffix(out, []byte("\n")), []byte("\n"))
	for piece := range bytes.SplitSeq(append([]byte("\n"), out...), []byte("\n"+sourceComment)) {
		if len(piece) == 0 {
			continue
		}
		template, text, _ := bytes.Cut(piece, []byte("\n"))
		parts = append(parts, Part{Origin: r.originOf(string(template)), Text: append(slices.Clip(text), '\n')})
	}
	return parts
}

// originOf finds the file that Helm calls CHART/templates/x.yaml, or CHART/charts/NAME/templates/x.yaml.
func (r release) originOf(template string) Origin {
	for _, name := range slices.Sorted(maps.Keys(r.folders)) {
		below, isIn := strings.CutPrefix(template, name+"/")
		if found, err := r.tree.Find(path.Join(r.folders[name], below)); isIn && err == nil && r.tree.IsEditable {
			r.reached(r.tree, found.Real)
			return Origin{Name: r.tree.Name(found.Real), IsEditable: true, Files: []string{r.tree.Name(found.Real)}}
		}
	}
	return Origin{Name: "the template " + template, Advice: r.adviceFor("make the change with one of the chart's values, or if it has none " +
		"for that, list the chart under helmCharts in a kustomization, and add a patch")}
}

var (
	// templateLine matches the place in one of Helm's errors.
	templateLine = regexp.MustCompile(`([\w.-]+/(?:[\w./-]+/)?templates/[\w./-]*\w)(?::(\d+))?`)
	unparsedFile = regexp.MustCompile(`^failed to parse (\S+\.\w+): (?:.*\bline (\d+))?`)
	// chatter matches what Helm says beside its error.
	chatter = regexp.MustCompile(`(?m)^(Use --debug flag|level=\w+|\w+\.go:\d+:|WARNING:).*$`)
)

// explain returns Helm's own words, at the template that they name.
func (r release) explain(said string) error {
	said = strings.TrimPrefix(strings.Join(strings.Fields(chatter.ReplaceAllString(said, "")), " "), "Error: ")
	for _, scratch := range slices.Backward(slices.Sorted(maps.Keys(r.names))) {
		said = strings.ReplaceAll(said, scratch, r.names[scratch])
	}
	said = withoutValues(said)
	if strings.Contains(said, "chart requires kubeVersion") && cmp.Or(r.Helm.KubeVersion, r.KubeVersion) == "" {
		return source.Unknownf("%s; give the cluster's version as apps.kubeVersion", said)
	}
	if url := r.failedURL(said); url != "" && !strings.Contains(said, "failed to parse") {
		return source.Transientf("the value file %s cannot be fetched: %s", url, said)
	}
	if match := templateLine.FindStringSubmatch(said); match != nil {
		if origin := r.originOf(match[1]); origin.Files != nil {
			line, _ := strconv.Atoi(match[2])
			return yamlfile.Pos{File: origin.Name, Line: line}.Errorf("helm: %s", said)
		}
	}
	if match := unparsedFile.FindStringSubmatch(said); match != nil && r.tree.IsEditable {
		line, _ := strconv.Atoi(match[2])
		return yamlfile.Pos{File: match[1], Line: line}.Errorf("helm: %s", said)
	}
	return errors.New("helm: " + said)
}
