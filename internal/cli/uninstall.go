package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/live"
)

type uninstallFlags struct {
	clusters *clusterFlags
	dryRun   bool
	// These are empty unless one install of several is meant.
	namespace, installationID string
}

func uninstallCommand() *cobra.Command {
	f := &uninstallFlags{}
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take hookhealth's holds and marks off every object, and unpark TTLs",
		Long: `Take hookhealth's holds and marks off every object, and unpark TTLs, so that the cluster
behaves as it did before. Remove the admission layer and the Deployment first.

It says first which objects Kubernetes will then delete. It is safe to run again.

To remove one install of several, name it with --namespace and --installation-id.`,
		Args: usage(0, 0),
		RunE: f.run,
	}
	f.clusters = addClusterFlags(cmd)
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "only say what would happen")
	cmd.Flags().StringVar(&f.namespace, "namespace", "",
		"with --installation-id, the namespace of the one install to remove (default all installs)")
	cmd.Flags().StringVar(&f.installationID, "installation-id", "",
		"with --namespace, restore only the objects of the Argo CD with this `ID`")
	return cmd
}

func (f *uninstallFlags) run(cmd *cobra.Command, _ []string) error {
	if (f.namespace == "") != (f.installationID == "") {
		return errors.New("to remove one install of several, pass both --namespace and --installation-id")
	}
	config, _, err := f.clusters.loadForOneRun()
	if err != nil {
		return err
	}
	client, err := live.NewClient(config, nil, lifecycle.Policy{})
	if err != nil {
		return err
	}
	undos, err := f.undos(cmd.Context(), client)
	if err != nil {
		return err
	}
	_, err = io.WriteString(cmd.OutOrStdout(), describeUndos(undos))
	if err != nil || f.dryRun {
		return err
	}

	parts, err := client.Remaining(cmd.Context(), f.namespace)
	if parts != nil {
		return fmt.Errorf("nothing was changed; first remove what would put it back: %s", strings.Join(parts, ", "))
	}
	if err != nil {
		return fmt.Errorf("nothing was changed, since hookhealth may still be installed: %w", err)
	}
	var failures []error
	for _, undo := range undos {
		err := client.Undo(cmd.Context(), undo.Key)
		if errors.Is(err, live.ErrParkedAgain) {
			return fmt.Errorf("%s: %w", undo.Key, err)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", undo.Key, err))
		}
	}
	notef(cmd, "objects restored: %d", len(undos)-len(failures))
	return errors.Join(failures...)
}

func (f *uninstallFlags) undos(ctx context.Context, client live.Client) ([]live.Undo, error) {
	if f.installationID == "" {
		return client.Undos(ctx)
	}
	return client.UndosOf(ctx, f.installationID)
}

func describeUndos(undos []live.Undo) string {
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
