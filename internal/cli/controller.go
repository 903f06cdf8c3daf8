package cli

import (
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/hookhealth/hookhealth/controller"
	"github.com/hookhealth/hookhealth/controller/admission"
)

type controllerFlags struct {
	options       controller.Options
	behavior      *behaviorFlags
	clusters      *clusterFlags
	servesWebhook bool
	webhook       controller.Webhook
}

func controllerCommand() *subcommand {
	f := &controllerFlags{}
	cmd := &cobra.Command{
		Use:   "controller",
		Short: "Run the hook lifecycle in a cluster",
		Long: `Run the hook lifecycle in a cluster: honour parked TTLs, release leaked hook finalizers, guard
against stale hooks, and on request hold delete hooks. "hookhealth manifests" installs it.`,
		Example: `  hookhealth controller --dry-run --leader-elect=false`,
		Args:    usage(0, 0),
		RunE:    f.run,
	}
	f.behavior = addBehaviorFlags(cmd)
	f.clusters = addClusterAndHubFlags(cmd)

	flags := cmd.Flags()
	flags.BoolVar(&f.servesWebhook, "webhook", false, "serve the admission webhook")
	flags.StringVar(&f.webhook.Address, "webhook-bind-address", ":9443", "where to serve the webhook")
	flags.StringVar(&f.webhook.CertDir, "cert-dir", "/certs", "where the webhook's Secret is mounted")
	flags.StringVar(&f.webhook.Configuration, "webhook-configuration", admission.Name,
		"the `NAME` of the MutatingWebhookConfiguration that gets the webhook's CA")
	flags.BoolVar(&f.options.LeaderElection, "leader-elect", true, "act only while holding the lease in --namespace")
	flags.StringVar(&f.options.MetricsAddress, "metrics-bind-address", ":8080",
		"where to serve /metrics, or 0 for nowhere")
	flags.StringVar(&f.options.ProbeAddress, "health-probe-bind-address", ":8081",
		"where to serve /healthz and /readyz, or 0 for nowhere")
	return newSubcommand(cmd)
}

func (f *controllerFlags) run(cmd *cobra.Command, _ []string) error {
	o, err := f.read()
	if err != nil {
		return err
	}
	o.Log = logr.FromSlogHandler(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	log.SetLogger(o.Log)
	klog.SetLogger(o.Log)
	for _, note := range f.behavior.userNotes() {
		o.Log.Info(note)
	}

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return controller.Run(ctx, o)
}

// read checks the flags, and returns what they ask for.
func (f *controllerFlags) read() (controller.Options, error) {
	o := f.options
	if err := f.behavior.complete(); err != nil {
		return o, err
	}
	if f.servesWebhook && f.behavior.dryRun {
		return o, errors.New("--dry-run cannot serve the webhook, since nothing would honour a parked TTL")
	}
	o.Namespace = f.behavior.namespace
	o.ArgoCDNamespace = f.behavior.argoCDNamespace
	o.NamespaceSelector = f.behavior.namespaces.parsed
	o.Policy = f.behavior.policy
	o.DryRun = f.behavior.dryRun
	o.ReleaseKinds = f.behavior.releaseKinds
	if f.servesWebhook {
		f.webhook.Scope = f.behavior.scope
		o.Webhook = &f.webhook
	}

	var err error
	o.Cluster, o.Hub, err = f.clusters.load()
	return o, err
}
