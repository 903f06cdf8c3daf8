package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// mergeOptions are the flags of merge that do not choose checks.
type mergeOptions struct {
	write, check, force, prune, remove bool
}

// errNeedsAdvice is drift that --write alone does not cure.
var errNeedsAdvice = fmt.Errorf("%w, and need more than a merge", errFindings)

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge [FILE]",
		Short: "Put the health checks into your own argocd-cm, Helm values or ArgoCD resource",
		Long: `Put the health checks into your own argocd-cm, Helm values or ArgoCD resource, and print
the result. Every byte outside hookhealth's keys is kept. Nothing is taken out without --prune
or --remove, and then only what hookhealth wrote. In a project, FILE defaults to its last config.`,
		Example: `  hookhealth merge argocd-cm.yaml --write
  hookhealth merge values.yaml --prune --check
  hookhealth merge values.yaml --remove --write`,
		Args: mergeArgs,
	}
	checks := addBundleFlags(cmd)
	var o mergeOptions
	flags := cmd.Flags()
	flags.BoolVar(&o.write, "write", false, "change the file instead of printing it")
	flags.BoolVar(&o.check, "check", false, "change nothing; show a diff and exit 1 if the file is out of date")
	flags.BoolVar(&o.force, "force", false, "replace scripts of yours: written, edited, or compiled from rules that are not given")
	flags.BoolVar(&o.prune, "prune", false, "also take out what hookhealth wrote before and no longer would")
	flags.BoolVar(&o.remove, "remove", false, "take out all that hookhealth wrote, and add nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return runMerge(cmd, checks, args[0], o) }
	return cmd
}

// runMerge does the work of merge on the file at path.
func runMerge(cmd *cobra.Command, checks *bundleFlags, path string, o mergeOptions) error {
	if err := o.validate(path); err != nil {
		return err
	}
	bundle, own, err := checks.load()
	if err != nil {
		return err
	}
	name, content, err := input.Read(path, cmd.InOrStdin())
	if err != nil {
		return err
	}
	merged, err := o.merge(bundle, name, content)
	if err != nil {
		return err
	}
	noteDeadBlob(cmd, name, content)
	mergeNotes{cmd: cmd, name: name, options: o, own: own}.print(merged)
	if !o.remove {
		if err := checkInstallable(cmd, name, merged.Content); err != nil {
			return err
		}
	}
	earlier, err := noteEarlierConfigs(cmd, path, content, merged.Content, o)
	if err != nil {
		return err
	}

	isUnchanged := bytes.Equal(content, merged.Content)
	needsForce := len(merged.Replaced)+len(earlier.NewlyHidden) > 0 && !o.force
	leavesStale := len(earlier.Leftovers) > 0 && (o.prune || o.remove)
	switch {
	case isUnchanged && o.check && leavesStale:
		return errNeedsAdvice
	case isUnchanged && o.remove && (o.check || o.write):
		notef(cmd, "%s has nothing to remove", name)
		return nil
	case isUnchanged && (o.check || o.write):
		notef(cmd, "%s is up to date", name)
		return nil
	case o.check && (needsForce || leavesStale):
		err := reportDrift(cmd, name, content, merged.Content, o.cure(path)+", after following the advice above")
		return cmp.Or(err, errNeedsAdvice)
	case o.check:
		return cmp.Or(reportDrift(cmd, name, content, merged.Content, o.cure(path)), errFindings)
	case needsForce:
		return errReported
	case o.write:
		if err := atomicfile.Write(atomicfile.File{Name: name, Old: content, Content: merged.Content}); err != nil {
			return err
		}
		notef(cmd, "wrote %s", name)
		return nil
	default:
		_, err := cmd.OutOrStdout().Write(merged.Content)
		return err
	}
}

func (o mergeOptions) validate(path string) error {
	switch {
	case o.write && o.check:
		return errors.New("use --write or --check, not both")
	case o.prune && o.remove:
		return errors.New("use --prune or --remove, not both")
	case o.remove && o.force:
		return errors.New("--remove never takes out a script that you wrote or edited; leave out --force")
	case o.write && path == input.StdinPath:
		return errors.New("--write needs a file; leave it out to print the result")
	}
	return nil
}

func (o mergeOptions) merge(bundle *generator.Bundle, name string, content []byte) (generator.Merged, error) {
	switch {
	case o.remove:
		return bundle.Remove(name, content)
	case o.prune:
		return bundle.Prune(name, content)
	default:
		return bundle.Merge(name, content)
	}
}

// cure returns how to run merge so that it makes the changes that --check found.
func (o mergeOptions) cure(path string) string {
	switch {
	case path == input.StdinPath:
		return "without --check to print the result"
	case o.remove:
		return "with --remove --write"
	case o.prune:
		return "with --prune --write"
	default:
		return "with --write"
	}
}
