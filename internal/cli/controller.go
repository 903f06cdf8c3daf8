package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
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
	kubeconfig := flags.String("kubeconfig", "", kubeconfigHelp)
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
		if o.Cluster, err = loadKubeconfig(*kubeconfig); err != nil {
			return err
		}
		o.Namespace, o.ArgoCDNamespace, o.Policy, o.DryRun = behavior.namespace, behavior.argoCDNamespace, behavior.policy, behavior.dryRun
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

const kubeconfigHelp = "the cluster's kubeconfig `FILE` (default as for kubectl, or the Pod's own)"

func loadKubeconfig(path string) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster to talk to; pass --kubeconfig, or set KUBECONFIG")
	} else if err != nil {
		return nil, fmt.Errorf("load the kubeconfig: %w", err)
	}
	config.QPS = -1 // the API server's own fairness does better than a fixed rate
	config.UserAgent = "hookhealth"
	return config, nil
}
