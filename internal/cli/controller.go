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
)

func controllerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "controller",
		Short: "Run the hook lifecycle in a cluster",
		Long: `Run the hook lifecycle in a cluster: honour parked TTLs, release leaked hook finalizers, and
on request hold delete hooks and guard against stale ones. "hookhealth manifests" installs it.`,
		Example: `  hookhealth controller --dry-run --leader-elect=false`,
		Args:    usage(0, 0),
	}
	var o controller.Options
	var webhook controller.Webhook
	behavior := addBehaviorFlags(cmd)
	flags := cmd.Flags()
	clusters := addClusterFlags(cmd, true)
	serve := flags.Bool("webhook", false, "serve the admission webhook")
	flags.StringVar(&webhook.Address, "webhook-bind-address", ":9443", "where to serve the webhook")
	flags.StringVar(&webhook.CertDir, "cert-dir", "/certs", "where the webhook's Secret is mounted")
	flags.BoolVar(&o.LeaderElection, "leader-elect", true, "act only while holding the lease in --namespace")
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics, or 0 for nowhere")
	flags.StringVar(&o.ProbeAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz, or 0 for nowhere")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if err := behavior.complete(); err != nil {
			return err
		}
		if *serve && behavior.dryRun {
			return errors.New("--dry-run cannot serve the webhook, since nothing would honour a parked TTL")
		}
		if o.NamespaceSelector, _, err = behavior.namespaces(); err != nil {
			return err
		}
		if o.Cluster, o.Hub, err = clusters.load(); err != nil {
			return err
		}
		o.Namespace, o.ArgoCDNamespace, o.Policy, o.DryRun = behavior.namespace, behavior.argoCDNamespace, behavior.policy, behavior.dryRun
		o.ReleaseKinds = behavior.releaseKinds
		if webhook.Scope = behavior.scope; *serve {
			o.Webhook = &webhook
		}
		o.Log = logr.FromSlogHandler(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
		log.SetLogger(o.Log)
		klog.SetLogger(o.Log)

		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		return controller.Run(ctx, o)
	}
	return cmd
}
