package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/atomicfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge FILE",
		Short: "Put the health checks into your own argocd-cm, Helm values or ArgoCD resource",
		Long: `Put the health checks into your own argocd-cm, Helm values or ArgoCD resource, and print
the result. Every byte outside hookhealth's keys is kept, and ignore lists are only added to.`,
		Example: `  hookhealth merge argocd-cm.yaml --write
  hookhealth merge values.yaml --check`,
		Args: usage(1, 1),
	}
	checks := addBundleFlags(cmd)
	write := cmd.Flags().Bool("write", false, "change the file instead of printing it")
	check := cmd.Flags().Bool("check", false, "change nothing; show a diff and exit 1 if the file is out of date")
	force := cmd.Flags().Bool("force", false, "replace scripts that hookhealth did not write, or that were edited since")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *write && *check:
			return errors.New("use --write or --check, not both")
		case *write && args[0] == stdinPath:
			return errors.New("--write needs a file; leave it out to print the result")
		}
		bundle, err := checks.bundle()
		if err != nil {
			return err
		}
		name, content, err := readInput(cmd, args[0])
		if err != nil {
			return err
		}
		merged, err := bundle.Merge(name, content)
		if err != nil {
			return err
		}
		noteOverrides(cmd, name, merged, *force)

		switch changed := !bytes.Equal(content, merged.Content); {
		case (*check || *write) && !changed:
			notef(cmd, "%s is up to date", name)
		case *check:
			if _, err := io.WriteString(cmd.OutOrStdout(), udiff.Unified(name, name+" (merged)", yamlfile.Text(content), yamlfile.Text(merged.Content))); err != nil {
				return err
			}
			notef(cmd, "%s is out of date; run merge with --write", name)
			return errFindings
		case len(merged.Replaced) > 0 && !*force:
			return errReported
		case *write:
			if err = atomicfile.Write(name, merged.Content); err == nil {
				notef(cmd, "wrote %s", name)
			}
		default:
			_, err = cmd.OutOrStdout().Write(merged.Content)
		}
		return err
	}
	return cmd
}

func noteOverrides(cmd *cobra.Command, name string, merged generator.Merged, force bool) {
	for _, o := range merged.Replaced {
		problem := fmt.Sprintf("%s:%d: the script for %s was not written by hookhealth, or was edited since", name, o.Line, o.Kind)
		if force {
			notef(cmd, "%s; --force overrides it", problem)
		} else {
			notef(cmd, "%s; replace it with --force, or keep it with --exclude %s", problem, o.Kind)
		}
	}
	for _, gk := range merged.Orphaned {
		notef(cmd, "%s: the generated script for %s is not among these checks; remove its key if you no longer want it", name, gk)
	}
	for _, o := range merged.Outranked {
		notef(cmd, "%s:%d: the script for %s no longer answers for %s", name, o.Line, o.Theirs, o.Kind)
	}
}
