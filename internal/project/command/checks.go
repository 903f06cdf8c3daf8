package command

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// checks are what is added to Argo CD: configs, a bundle, both or nothing.
type checks struct {
	configs []*yamlfile.File
	bundle  *generator.Bundle
	// own lists the kinds that the user's rule files gave.
	own []health.GroupKind
}

// checks reads the configs, or else compiles the bundle. In a project it does both, since the
// bundle is laid over them there.
func (r Run) checks() (c checks, err error) {
	selects := func(s project.Setting[[]string]) bool { return s.IsGiven() && len(s.Value) > 0 }
	isNamed := r.Config.IsGiven() && r.hasConfig()
	if isNamed && (selects(r.Rules.Setting) || selects(r.Include) || selects(r.Exclude)) {
		return c, errors.New("with --config, its scripts are the only ones; " +
			"leave out --rules, --include and --exclude, or merge them into it")
	}
	if isNamed && r.Project != nil {
		r.Notef("the bundle of %s is laid over --config; for the config's scripts alone, add --no-project", r.Project.File)
	}
	if r.Project != nil || !r.hasConfig() {
		if c, err = r.bundle(); err != nil {
			return c, err
		}
	}
	c.configs, err = r.configs()
	return c, err
}

// bundle compiles the checks that the settings choose.
func (r Run) bundle() (c checks, err error) {
	if err := r.Rules.Check(); err != nil {
		return c, err
	}
	c.bundle, c.own, err = generator.Load(generator.Selection{
		Rules: r.Rules.WithoutEmptyFolders(), Include: r.Include.Value, Exclude: r.Exclude.Value,
		Stdin: r.Stdin, Note: func(message string) { r.Note(message) },
	})
	// A project can have all its scripts in its config, or beside their tests.
	if errors.Is(err, generator.ErrNoChecks) && r.Project != nil && len(r.Project.Config.Value)+len(r.Tests.Value) > 0 {
		c.bundle, err = generator.NewBundle(nil)
	}
	if err != nil {
		for _, fault := range celrules.Faults(err) {
			r.Explain(r.blame(fault))
		}
		return c, errReported
	}
	for _, gk := range c.own {
		r.noteOddKind(gk)
	}
	r.noteWildcards(c.bundle.Customizations())
	return c, nil
}

// blame names the setting behind an error of [generator.Load], if there is one.
func (r Run) blame(err error) error {
	unknown, isUnknown := errors.AsType[*generator.UnknownKindError](err)
	switch {
	case isUnknown && unknown.Excluded:
		return fmt.Errorf("%s: %w", r.Exclude, err)
	case isUnknown:
		return fmt.Errorf("%s: %w", r.Include, err)
	case errors.Is(err, generator.ErrNoChecks):
		return fmt.Errorf("%s leaves no check; keep at least one, or add rules of your own", r.Exclude)
	}
	return err
}

// hasConfig is false for an empty name, which stands for no config.
func (r Run) hasConfig() bool {
	return slices.ContainsFunc(r.Config.Value, func(path string) bool { return path != "" })
}

// configs parses the files that together hold argocd-cm.
func (r Run) configs() (files []*yamlfile.File, err error) {
	switch {
	case !r.hasConfig():
		return nil, nil
	case slices.Contains(r.Config.Value, ""):
		// This is what an unset variable leaves, and a layer would be missing.
		return nil, errors.New("the name of one config is empty; name a file, or leave that --config out")
	}
	if err := cmp.Or(r.Config.Check(), checkStdin(r.Config.Value)); err != nil {
		return nil, err
	}
	for _, path := range r.Config.Value {
		name, content, err := input.Read(path, r.Stdin)
		if err != nil {
			return nil, err
		}
		file, err := yamlfile.Parse(name, content)
		if err != nil {
			return nil, err
		}
		// A file that is no argocd-cm by itself may still be a layer of one.
		if source, err := argocdcm.One(file); err == nil {
			r.noteDeadBlob(source)
		}
		files = append(files, file)
	}
	return files, nil
}

// config returns what the configs say together, or nil if there are none.
func (r Run) config() (argocd.Customizations, error) {
	source, err := r.configSource()
	if err != nil || source == nil {
		return nil, err
	}
	return source.Load()
}

// configSource returns nil if there is no config.
func (r Run) configSource() (*argocdcm.Source, error) {
	files, err := r.configs()
	if err != nil || len(files) == 0 {
		return nil, err
	}
	return argocdcm.Layered(files...)
}

// noteDeadBlob says why the scripts in the operator's old field take no part.
func (r Run) noteDeadBlob(source *argocdcm.Source) {
	if source.DeadBlob != nil {
		r.Notef("%s: spec.%s is left out, as the operator has not read it since its 0.8; lint says where to move it",
			source.DeadBlob.Pos(), argocdcm.DeadBlobField)
	}
}

func checkStdin(paths []string) error {
	if i := slices.Index(paths, input.StdinPath); i >= 0 && slices.Contains(paths[i+1:], input.StdinPath) {
		return errors.New("standard input can be read only once; put the other inputs in files")
	}
	return nil
}

// checkStdinIsFree refuses a config on standard input if the paths, which hold some things, are there too.
func (r Run) checkStdinIsFree(paths []string, things string) error {
	if slices.Contains(r.Config.Value, input.StdinPath) && slices.Contains(paths, input.StdinPath) {
		return errors.New("standard input can hold the config or the " + things + ", not both; put one of them in a file")
	}
	return nil
}

// noteOddKind points out a kind that the user is unlikely to mean. It is only a
// note, because an aggregated API may go by any name.
func (r Run) noteOddKind(gk health.GroupKind) {
	if meant, ok := kinds.Misspelt(gk); ok {
		r.Notef("no object is a %s, so this never applies; write %s", gk, meant)
	} else if gk == "*/*" {
		r.Notef("a check for */* also replaces Argo CD's own, such as that for Deployments; name a group")
	}
}

const overlapNote = "%s and %s cover some of the same kinds, and Argo CD picks between their scripts at random; " +
	"narrow one of them"

// noteWildcards points out the kinds that a wildcard covers and may not answer for.
func (r Run) noteWildcards(checks argocd.Customizations) {
	scripted := argocdcm.ScriptedIn(checks)
	for _, gk := range slices.Sorted(maps.Keys(checks)) {
		for _, exact := range scripted.Shadowing(gk) {
			r.Notef("the check for %s does not answer for %s, which has a check of its own", gk, exact)
		}
		for _, rival := range scripted.Rivals(gk, checks[gk].Health) {
			// Each pair comes up twice, and is noted once.
			if gk < rival {
				r.Notef(overlapNote, gk, rival)
			}
		}
	}
}

func namesOf(files []*yamlfile.File) string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	return strings.Join(names, ", ")
}
