package cli

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

type compareFlags struct {
	after  *evaluatorFlags
	stock  bool
	format *choice[report.Format]

	baseConfig  configFlag
	sameConfig  bool
	baseVersion versionFlag
	baseSource  sourceFlag
}

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare PATH...",
		Short: "Show whose health changes with a new check or a new Argo CD",
		Long: `Show which objects in some files or folders change their health, and what that does to a sync.

The new side takes the flags of eval, so by default it has hookhealth's checks. The base is stock
Argo CD of the same version, unless the --base flags say otherwise. The exit code is 1 if a status
changes. Objects that either side cannot answer for are counted apart; if that is all of them, it is 2.`,
		Example: `  kubectl get all -A -o yaml | hookhealth compare -
  hookhealth compare --base-config old.yaml --config new.yaml -o markdown objects/
  hookhealth compare --config values.yaml --same-config \
    --base-argocd-source argo-cd-3.5 --argocd-source argo-cd-3.6 objects/`,
		Args: usage(1, -1),
	}
	f := &compareFlags{
		after:  addEvaluatorFlags(cmd),
		format: addChoice(cmd, "output", "o", "format", report.Text, report.JSON, report.Markdown),
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.stock, "stock", false, "give the new side no checks but Argo CD's own")
	f.baseConfig.add(cmd, "base-config", "take the base's scripts from `FILE`, which may be empty")
	flags.BoolVar(&f.sameConfig, "same-config", false, "give the base the scripts of the new side, to compare two versions")
	flags.Var(&f.baseVersion, "base-argocd-version", "the Argo CD of the base")
	flags.Lookup("base-argocd-version").DefValue = "that of the new side"
	f.baseSource.add(cmd, "base-argocd-source")
	flags.Lookup("base-argocd-source").Usage = "read the base's own Lua checks from `DIR`, if it is another Argo CD"
	cmd.RunE = f.run
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.validate(cmd, paths); err != nil {
		return err
	}
	before, after, err := f.load(cmd)
	if err != nil {
		return err
	}
	comparer, err := f.comparer(cmd, before, after)
	if err != nil {
		return err
	}
	if len(after.configs) == 0 && after.bundle != nil && len(before.configs) > 0 {
		notef(cmd, "the new side has the bundle alone, and none of the scripts in %s; "+
			"to keep them, give the output of hookhealth merge to --config", namesOf(before.configs))
	}
	f.noteVersions(cmd, comparer)
	noteEmptyFiles(cmd, paths)

	sides := report.Sides{Before: before.describe(comparer.Before.Version), After: after.describe(comparer.After.Version)}
	out := report.NewComparisons(cmd.OutOrStdout(), f.format.value, sides)
	out.Untried = comparer.Edited()
	dependsOnVersion := false
	outcomes := watch(input.MapObjects(paths, cmd.InOrStdin(), comparer.Object), func(o input.Outcome[eval.Comparison]) {
		// The report may be posted where nobody sees the exit code, so it says this too.
		if o.Err != nil {
			out.Summary.Unreadable++
		}
		for _, compared := range o.Results {
			out.Untried = comparer.Untried(out.Untried, compared)
			dependsOnVersion = dependsOnVersion || compared.DependsOnVersion
		}
	})
	if err := printOutcomes(cmd, out, outcomes); err != nil {
		return err
	}
	if dependsOnVersion {
		noteAssumedVersion(cmd)
	}
	if out.Summary.Changed > 0 {
		return errFindings
	}
	if out.Summary.Unanswered == out.Count() {
		return errors.New("no object could be compared; the report says what each needs")
	}
	if out.Summary.NoHealth == out.Count() && !cmd.Flags().Changed("config") {
		notef(cmd, "none of the objects has a health; to compare two configs, name them with --base-config and --config")
	}
	return nil
}

// noteVersions tells of whatever makes the report say less about an upgrade than it seems to.
func (f *compareFlags) noteVersions(cmd *cobra.Command, c eval.Comparer) {
	isUpgrade := c.Before.Version.Full() != c.After.Version.Full()
	if isUpgrade && !f.stock && !f.sameConfig && !f.baseConfig.isSet() {
		notef(cmd, "the sides differ in their scripts as well as their version; "+
			"to see the upgrade alone, add --same-config, or use --stock if you have no checks")
	}
	if f.baseSource.dir != "" && f.baseVersion.Version == (argocd.Version{}) {
		notef(cmd, "%s has no VERSION file, so the base is taken for Argo CD %s; if it is not, add --base-argocd-version",
			f.baseSource.dir, c.Before.Version.Full())
	}
	noteUnknownVersion(cmd, slices.MaxFunc([]argocd.Version{c.Before.Version, c.After.Version}, argocd.Version.CompareMinor))
}

func (f *compareFlags) validate(cmd *cobra.Command, paths []string) error {
	configs := slices.Concat(f.after.config.paths, f.baseConfig.paths)
	given := cmd.Flags().Changed
	sameChecks := f.sameConfig || (f.stock && !f.baseConfig.isSet())
	sameArgoCD := !given("base-argocd-version") && !given("base-argocd-source")
	switch {
	case slices.Contains(configs, ""):
		// This is what an unset variable leaves, and another side than was meant would be compared.
		return errors.New("--config and --base-config need the name of a file, and one of them is empty")
	case countStdin(slices.Concat(paths, f.after.checks.selection.Rules, configs)) > 1:
		return errStdinTwice
	case f.stock && slices.ContainsFunc([]string{"config", "rules", "include", "exclude"}, given):
		return errors.New("--stock has no checks but Argo CD's own; leave out --config, --rules, --include and --exclude")
	case f.sameConfig && f.baseConfig.isSet():
		return errors.New("--same-config and --base-config both give the base its scripts; leave out one")
	case sameChecks && sameArgoCD:
		return errors.New("the two sides are the same; name another Argo CD with --base-argocd-version or --base-argocd-source")
	}
	return nil
}

// load returns the checks of each side.
func (f *compareFlags) load(cmd *cobra.Command) (before, after customChecks, err error) {
	if !f.stock {
		// Two configs that the user names are compared as they are.
		after, err = f.after.load(cmd, projectSetting(cmd, "config") != nil)
	}
	switch {
	case err != nil || f.sameConfig:
		return after, after, err
	case !f.baseConfig.isSet():
		return customChecks{}, after, nil
	}

	configs, err := f.baseConfig.parse(cmd)
	if err != nil {
		return before, after, err
	}
	// This is the base of a pull request that adds the first customization.
	if !slices.ContainsFunc(configs, holdsConfig) {
		notef(cmd, "%s holds no argocd-cm, so the base is stock Argo CD", namesOf(configs))
		return customChecks{}, after, nil
	}
	return customChecks{configs: configs, openLibs: f.after.openLibs}, after, nil
}

// comparer puts the checks of each side into its Argo CD.
func (f *compareFlags) comparer(cmd *cobra.Command, before, after customChecks) (eval.Comparer, error) {
	// A source gives its side the version, so both are opened before any is read.
	source, err := f.after.source.open(cmd, &f.after.checks.version)
	if err != nil {
		return eval.Comparer{}, err
	}
	baseSource, err := f.baseSource.open(cmd, &f.baseVersion)
	if err != nil {
		return eval.Comparer{}, err
	}
	version := f.after.checks.version.Version
	baseVersion := cmp.Or(f.baseVersion.Version, version)

	var c eval.Comparer
	c.After, err = after.evaluator(version)
	if err != nil {
		return c, err
	}
	c.Before, err = before.evaluator(baseVersion)
	if err != nil {
		return c, err
	}
	c.After.Source, c.After.SourceFix = source, f.after.source.fix(version)
	c.Before.Source, c.Before.SourceFix = baseSource, f.baseSource.fix(baseVersion)
	if baseSource == nil && baseVersion.Full() == version.Full() {
		c.Before.Source, c.Before.SourceFix = c.After.Source, c.After.SourceFix
	}
	c.After.Now = time.Now()
	c.Before.Now = c.After.Now
	return c, nil
}
