package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// CompareOptions describe the base of a comparison. The settings of the [Run] describe the new side.
type CompareOptions struct {
	// Base may have a Version, a Source and a Config.
	Base project.Settings
	// Stock gives the new side no checks, and SameConfig gives the base those of the new side.
	Stock, SameConfig bool
}

// Compare shows which objects in some paths change their health.
func (r Run) Compare(paths []string, o CompareOptions) error {
	base := r
	base.Settings = o.Base
	if err := r.checkComparable(paths, o); err != nil {
		return err
	}
	before, after, err := r.sides(base, o)
	if err != nil {
		return err
	}
	c, err := r.comparer(base, before, after)
	if err != nil {
		return err
	}
	if len(after.configs) == 0 && after.bundle != nil && len(before.configs) > 0 {
		r.Notef("the new side has the bundle alone, and none of the scripts in %s; "+
			"to keep them, give the output of hookhealth merge to --config", namesOf(before.configs))
	}
	if c.Before.Version.Full() != c.After.Version.Full() && !o.Stock && !o.SameConfig && !base.hasConfig() {
		r.Notef("the sides differ in their scripts as well as their version; " +
			"to see the upgrade alone, add --same-config, or use --stock if you have no checks")
	}
	r.noteUnknownVersion(slices.MaxFunc([]argocd.Version{c.Before.Version, c.After.Version}, argocd.Version.CompareMinor))

	sides := report.Sides{Before: before.describe(c.Before.Version), After: after.describe(c.After.Version)}
	out := report.NewComparisons(r.Stdout, r.Format, sides)
	out.Untried = c.Edited()
	dependsOnVersion := false
	// The report may be posted where nobody sees the exit code, so it counts what is unreadable too.
	out.Summary.Unreadable, err = eachObject(r, r.list(paths, c.After.Version), c.Object, func(compared eval.Comparison) error {
		out.Untried = c.Untried(out.Untried, compared)
		dependsOnVersion = dependsOnVersion || compared.DependsOnVersion
		return out.Write(compared)
	})
	if err != nil {
		return err
	}
	if err := out.Close(); err != nil {
		return err
	}
	r.noteAssumedVersion(dependsOnVersion)
	switch s := out.Summary; {
	case s.Unreadable > 0:
		return errReported
	case s.Unanswered == s.Total():
		return errors.New("no object could be compared; the report says what each needs")
	case s.NoHealth == s.Total() && !r.Config.IsGiven():
		r.Notef("none of the objects has a health; to compare two configs, name them with --base-config and --config")
	}
	return findingsIf(out.Summary.Changed > 0)
}

func (r Run) checkComparable(paths []string, o CompareOptions) error {
	configs := slices.Concat(r.Config.Value, o.Base.Config.Value)
	hasBaseConfig := len(o.Base.Config.Value) > 0
	sameChecks := o.SameConfig || (o.Stock && !hasBaseConfig)
	switch {
	case slices.Contains(configs, ""):
		// This is what an unset variable leaves, and another side than was meant would be compared.
		return errors.New("--config and --base-config need the name of a file, and one of them is empty")
	case o.Stock && (r.Config.IsGiven() || r.Rules.IsGiven() || r.Include.IsGiven() || r.Exclude.IsGiven()):
		return errors.New("--stock has no checks but Argo CD's own; leave out --config, --rules, --include and --exclude")
	case o.SameConfig && hasBaseConfig:
		return errors.New("--same-config and --base-config both give the base its scripts; leave out one")
	case sameChecks && !o.Base.Version.IsGiven() && !o.Base.Source.IsGiven():
		return errors.New("the two sides are the same; name another Argo CD with --base-argocd-version or --base-argocd-source")
	}
	return checkStdin(slices.Concat(paths, r.Rules.Value, configs))
}

// sides returns the checks of each side.
func (r Run) sides(base Run, o CompareOptions) (before, after checks, err error) {
	if r.Config.IsGiven() {
		// Two configs that the user names are compared as they are.
		r.Project = nil
	}
	if !o.Stock {
		after, err = r.checks()
	}
	if err != nil || o.SameConfig {
		return after, after, err
	}
	before.configs, err = base.configs()
	// This is the base of a pull request that adds the first customization.
	if len(before.configs) > 0 && !slices.ContainsFunc(before.configs, func(file *yamlfile.File) bool { return !argocdcm.Awaits(file) }) {
		r.Notef("%s holds no argocd-cm, so the base is stock Argo CD", namesOf(before.configs))
		before = checks{}
	}
	return before, after, err
}

// comparer puts the checks of each side into its Argo CD.
func (r Run) comparer(base Run, before, after checks) (c eval.Comparer, err error) {
	argo, err := r.argoCD()
	if err != nil {
		return c, err
	}
	baseArgo, err := base.argoCD()
	if err != nil {
		return c, err
	}
	if baseArgo.source != nil && baseArgo.Version.IsAssumed() {
		r.Notef("%s has no VERSION file, so the base is taken for Argo CD %s; if it is not, add --base-argocd-version",
			base.Source.Value, argo.Version.Full())
	}
	baseArgo.Version = cmp.Or(baseArgo.Version, argo.Version)
	fix, baseFix := sourceFix("--argocd-source", argo.Version), sourceFix("--base-argocd-source", baseArgo.Version)
	if baseArgo.source == nil && baseArgo.Version.Full() == argo.Version.Full() {
		baseArgo.source, baseFix = argo.source, fix
	}
	if c.After, err = r.evaluator(argo, after); err != nil {
		return c, err
	}
	c.Before, err = r.evaluator(baseArgo, before)
	c.Before.Now = c.After.Now
	c.Before.SourceFix, c.After.SourceFix = baseFix, fix
	return c, err
}

// describe names an Argo CD that has the checks.
func (c checks) describe(version argocd.Version) string {
	switch {
	case len(c.configs) > 0 && c.bundle != nil:
		return fmt.Sprintf("Argo CD %s with %s and hookhealth's bundle", version.Full(), namesOf(c.configs))
	case len(c.configs) > 0:
		return fmt.Sprintf("Argo CD %s with %s", version.Full(), namesOf(c.configs))
	case c.bundle != nil:
		return fmt.Sprintf("Argo CD %s with hookhealth's bundle", version.Full())
	}
	return "stock Argo CD " + version.Full()
}
