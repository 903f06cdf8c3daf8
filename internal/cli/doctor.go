package cli

import (
	"io"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/hookhealth/hookhealth/internal/cluster/doctor"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/report"
)

type doctorFlags struct {
	options  doctor.Options
	clusters *clusterFlags
	checks   *bundleFlags
	format   *choice[report.Format]
}

func doctorCommand() *cobra.Command {
	f := &doctorFlags{}
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Look once at a live cluster for stuck hooks and syncs",
		Long: `Look once at a live cluster for leaked hook finalizers, syncs and deletions that are stuck,
Jobs whose Pods cannot start, Jobs and Workflows that a TTL will run again, and faults in
argocd-cm. For each sync that is older than --grace, it says what that waits for and why.
It needs nothing else installed, and changes nothing without --fix.`,
		Args: usage(0, 0),
		RunE: f.run,
	}
	f.clusters = addClusterAndHubFlags(cmd)
	f.checks = addBundleFlags(cmd)
	f.format = addChoice(cmd, "output", "o", "format", report.Text, report.JSON, report.GitHub)

	flags := cmd.Flags()
	addKeepFlags(flags, &f.options.Policy)
	flags.StringVar(&f.options.ArgoCDNamespace, "argocd-namespace", "argocd", "the namespace of argocd-cm")
	flags.DurationVar(&f.options.Policy.Grace, "grace", defaultGrace, "how long Argo CD gets to finish something by itself")
	flags.BoolVar(&f.options.Fix, "fix", false, "release the finalizers that the controller would")
	return cmd
}

func (f *doctorFlags) run(cmd *cobra.Command, _ []string) error {
	o, err := f.read()
	if err != nil {
		return err
	}
	findings, err := doctor.Examine(cmd.Context(), o)
	if err != nil {
		return err
	}
	result := finding.Report{Findings: findings}
	if err := report.Findings(cmd.OutOrStdout(), result, f.format.value); err != nil {
		return err
	}
	if result.Fails() {
		return errFindings
	}
	if len(findings) > 0 {
		notef(cmd, "no errors or warnings, but read the notes")
		return nil
	}
	notef(cmd, "nothing needs attention")
	return nil
}

// read checks the flags, and returns what they ask for.
func (f *doctorFlags) read() (doctor.Options, error) {
	o := f.options
	if o.Policy.Grace < 0 {
		return o, errNegativeGrace
	}
	o.Policy.Version = f.checks.version.Version
	o.Lint = func(name string, yaml io.Reader) ([]finding.Finding, error) {
		linter := lint.New(lint.Options{Version: o.Policy.Version})
		err := linter.Add(name, yaml)
		return linter.Report().Findings, err
	}

	var err error
	o.Bundle, err = f.checks.bundle()
	if err != nil {
		return o, err
	}
	o.Cluster, o.Hub, err = f.clusters.loadForOneRun()
	if err != nil {
		return o, err
	}
	// Doctor lists every kind, and would be warned of each deprecated one.
	o.Cluster.WarningHandler = rest.NoWarnings{}
	return o, nil
}
