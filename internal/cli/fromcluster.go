package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookhealth/hookhealth/internal/cluster/detect"
	"github.com/hookhealth/hookhealth/internal/cluster/install"
)

// checkClusterFlags refuses a kubeconfig that would not be used, or is missing.
func (f *manifestsFlags) checkClusterFlags(flags *pflag.FlagSet) error {
	if !f.fromCluster {
		for _, name := range []string{"kubeconfig", "context", "argocd-kubeconfig"} {
			if flags.Changed(name) {
				return fmt.Errorf("--%s needs --from-cluster", name)
			}
		}
		return nil
	}
	hasHub, hasSides := f.clusters.hub != "", f.side.value != install.Both
	if hasHub && !hasSides {
		return errors.New("--argocd-kubeconfig needs --side hub or --side spoke")
	}
	if hasSides && !hasHub {
		return errors.New("--from-cluster with --side reads both clusters; " +
			"pass --argocd-kubeconfig for the hub, and --kubeconfig or --context for the spoke")
	}
	return nil
}

// askCluster sets the flags that the user left out as if they had been given, so
// that they are checked and passed on like any other.
func (f *manifestsFlags) askCluster(cmd *cobra.Command) error {
	cluster, hub, err := f.clusters.loadForOneRun()
	if err != nil {
		return err
	}
	found, err := detect.Take(cmd.Context(), detect.Options{
		Cluster:         cluster,
		Hub:             hub,
		ArgoCDNamespace: f.behavior.argoCDNamespace,
		ReleaseKinds:    f.behavior.releaseKinds,
		Given:           givenFlags(cmd.Flags()),
	})
	if err != nil {
		return err
	}

	for _, note := range found.Notes {
		notef(cmd, "%s", note)
	}
	for name, value := range found.Flags {
		if err := cmd.Flags().Set(name, value); err != nil {
			return err
		}
	}
	f.options.Served = found.Served
	f.options.Plurals = found.Plurals
	return nil
}

func givenFlags(flags *pflag.FlagSet) map[string]string {
	given := map[string]string{}
	flags.Visit(func(flag *pflag.Flag) { given[flag.Name] = strings.Join(valuesOf(flag), ",") })
	return given
}
