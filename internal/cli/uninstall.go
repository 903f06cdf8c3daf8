package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/client-go/dynamic"

	"github.com/hookhealth/hookhealth/internal/tend"
)

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take hookhealth's holds and marks off every object, and unpark TTLs",
		Long: `Take hookhealth's holds and marks off every object, and unpark TTLs, so that the cluster
behaves as it did before. Remove the admission layer and the Deployment first.

It says first which objects Kubernetes will then delete. It is safe to run again.`,
		Args: usage(0, 0),
	}
	clusters := addClusterFlags(cmd, false)
	dryRun := cmd.Flags().Bool("dry-run", false, "only say what would happen")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, _, err := clusters.load()
		if err != nil {
			return err
		}
		config.Timeout = requestTimeout
		client, err := dynamic.NewForConfig(config)
		if err != nil {
			return err
		}
		live := tend.Live{Cluster: client}
		undos, err := live.Undos(cmd.Context())
		if err != nil {
			return err
		}
		if _, err := io.WriteString(cmd.OutOrStdout(), plan(undos)); err != nil || *dryRun {
			return err
		}
		if parts := live.StillInstalled(cmd.Context()); parts != nil {
			return fmt.Errorf("nothing was changed; first remove what would put it back: %s", strings.Join(parts, ", "))
		}
		var failures []error
		for _, undo := range undos {
			if err := live.Undo(cmd.Context(), undo.Key); errors.Is(err, tend.ErrParkedAgain) {
				return fmt.Errorf("%s: %w", undo.Key, err)
			} else if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", undo.Key, err))
			}
		}
		notef(cmd, "objects restored: %d", len(undos)-len(failures))
		return errors.Join(failures...)
	}
	return cmd
}

func plan(undos []tend.Undo) string {
	if len(undos) == 0 {
		return "Nothing of hookhealth's is on any object.\n"
	}
	var doomed, changes strings.Builder
	for _, undo := range undos {
		if undo.Doomed {
			fmt.Fprintf(&doomed, "  %s\n", undo.Key)
		}
		fmt.Fprintf(&changes, "  %s: %s\n", undo.Key, strings.Join(undo.Changes, ", "))
	}
	heading := "Kubernetes will then delete nothing at once.\n"
	if doomed.Len() > 0 {
		heading = "Kubernetes will then delete these, and Argo CD will run an ordinary Job again:\n"
	}
	return heading + doomed.String() + "Changes:\n" + changes.String()
}
