package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/project"
)

// This file says what each command takes from the project file.

var (
	bundleDefaults = []string{"argocd-version", "rules", "include", "exclude"}
	scriptDefaults = slices.Concat(bundleDefaults, []string{"argocd-source", "config"})
	linterDefaults = []string{"argocd-version", "argocd-source", "disable", "admission-installed", "keep-jobs", "argocd-server-side-diff"}
)

func fillGenerate(cmd *cobra.Command, _ *project.Project, args []string) ([]string, error) {
	if isOn(cmd, "list") {
		return args, nil
	}
	return args, fillFlags(cmd, bundleDefaults...)
}

// mergeArgs is asked after [fillMerge], so there is no file only outside a project.
func mergeArgs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("no file to merge into; name one, or list it under config in %s", project.FileName)
	}
	return usage(1, 1)(cmd, args)
}

func fillMerge(cmd *cobra.Command, p *project.Project, args []string) ([]string, error) {
	if err := fillFlags(cmd, bundleDefaults...); err != nil || len(args) > 0 {
		return args, err
	}
	if p.MergeTarget() == "" {
		return nil, fmt.Errorf("no file to merge into; name one, or list it under config in %s", p.File)
	}
	return []string{p.MergeTarget()}, p.Config.CheckPaths()
}

// fillInit writes beside the project file.
func fillInit(cmd *cobra.Command, p *project.Project, args []string) ([]string, error) {
	out := cmd.Flags().Lookup("out")
	if !out.Changed {
		if err := out.Value.Set(p.Dir()); err != nil {
			return nil, err
		}
	}
	return args, fillFlags(cmd, "argocd-version")
}

func fillEval(cmd *cobra.Command, _ *project.Project, args []string) ([]string, error) {
	return args, fillFlags(cmd, scriptDefaults...)
}

func fillCompare(cmd *cobra.Command, _ *project.Project, args []string) ([]string, error) {
	// These describe the whole of the new side's scripts, and the project's would blur it.
	if isOn(cmd, "stock") || cmd.Flags().Changed("config") {
		return args, fillFlags(cmd, "argocd-version", "argocd-source")
	}
	return args, fillFlags(cmd, scriptDefaults...)
}

func fillTest(cmd *cobra.Command, p *project.Project, args []string) ([]string, error) {
	if err := fillFlags(cmd, scriptDefaults...); err != nil || len(args) > 0 {
		return args, err
	}
	return p.Tests.List(), p.Tests.CheckPaths()
}

func fillLint(cmd *cobra.Command, p *project.Project, args []string) ([]string, error) {
	if err := fillFlags(cmd, linterDefaults...); err != nil || len(args) > 0 {
		return args, err
	}
	return p.LintPaths()
}

// fillPlan leaves the paths alone, since lint.paths holds many Applications and a plan is of one.
func fillPlan(cmd *cobra.Command, _ *project.Project, args []string) ([]string, error) {
	return args, fillFlags(cmd, append([]string{"config"}, linterDefaults...)...)
}

// fillManifests passes the version on to the controller, unless the cluster is asked for it.
func fillManifests(cmd *cobra.Command, _ *project.Project, args []string) ([]string, error) {
	version := projectSetting(cmd, "argocd-version")
	if version == nil || isOn(cmd, "from-cluster") {
		return args, nil
	}
	notef(cmd, "%s: these manifests are for Argo CD %s", version, version.Values[0])
	return args, cmd.Flags().Set("argocd-version", version.Values[0])
}

// fillDoctor says what it goes by, since the cluster may not be the project's.
func fillDoctor(cmd *cobra.Command, p *project.Project, args []string) ([]string, error) {
	notef(cmd, "the cluster is taken to be that of %s; if it is another, add --no-project", p.File)
	return args, fillFlags(cmd, bundleDefaults...)
}

func isOn(cmd *cobra.Command, flag string) bool {
	on, _ := cmd.Flags().GetBool(flag)
	return on
}
