package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/hookhealth/hookhealth/internal/doctor"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/report"
)

// requestTimeout keeps a command that runs once from hanging on a server.
const requestTimeout = 30 * time.Second

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Look once at a live cluster for stuck hooks and syncs",
		Long: `Look once at a live cluster for leaked hook finalizers, syncs and deletions that are stuck,
Jobs that a TTL will run again, and faults in argocd-cm. It needs nothing else installed, and
changes nothing without --fix.`,
		Args: usage(0, 0),
	}
	var o doctor.Options
	clusters, checks := addClusterFlags(cmd, true), addBundleFlags(cmd)
	format := addChoice(cmd, "output", "o", "format", report.Text, report.JSON, report.GitHub)
	flags := cmd.Flags()
	flags.StringVar(&o.ArgoCDNamespace, "argocd-namespace", "argocd", "the namespace of argocd-cm")
	flags.DurationVar(&o.Policy.Grace, "grace", defaultGrace, "how long Argo CD gets to finish something by itself")
	flags.BoolVar(&o.Fix, "fix", false, "release the finalizers that the controller would")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if o.Policy.Version = checks.version.Version; o.Policy.Grace < 0 {
			return errors.New("--grace must not be negative")
		}
		if o.Bundle, err = checks.bundle(); err != nil {
			return err
		}
		if o.Cluster, o.Hub, err = clusters.load(); err != nil {
			return err
		}
		for _, config := range []*rest.Config{o.Cluster, o.Hub} {
			if config != nil {
				config.Timeout, config.WarningHandler = requestTimeout, rest.NoWarnings{}
			}
		}
		findings, err := doctor.Examine(cmd.Context(), o)
		if err != nil {
			return err
		}
		result := lint.Report{Findings: findings}
		if err := report.Findings(cmd.OutOrStdout(), result, format.value); err != nil {
			return err
		}
		if result.Fails() {
			return errFindings
		}
		notef(cmd, "nothing needs attention")
		return nil
	}
	return cmd
}
