package cli

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/hookhealth/hookhealth/internal/cluster/doctor"
	"github.com/hookhealth/hookhealth/internal/cluster/install"
	"github.com/hookhealth/hookhealth/internal/project/command"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// clusterFlags say which clusters to talk to.
type clusterFlags struct{ kubeconfig, context, hub string }

func addClusterFlags(cmd *cobra.Command) *clusterFlags {
	f := &clusterFlags{}
	cmd.Flags().StringVar(&f.kubeconfig, "kubeconfig", "",
		"the kubeconfig `FILE` of the cluster with the Jobs (default as for kubectl)")
	cmd.Flags().StringVar(&f.context, "context", "",
		"the `NAME` of that cluster's context (default the current one)")
	return f
}

func addClusterAndHubFlags(cmd *cobra.Command) *clusterFlags {
	f := addClusterFlags(cmd)
	cmd.Flags().StringVar(&f.hub, "argocd-kubeconfig", "",
		"the kubeconfig `FILE` of the cluster with Argo CD, if that is another, or "+install.InCluster)
	return f
}

// load returns no hub if Argo CD is in the same cluster.
func (f *clusterFlags) load() (cluster, hub *rest.Config, err error) {
	cluster, err = loadKubeconfig(f.kubeconfig, f.context)
	if err != nil || f.hub == "" {
		return cluster, nil, err
	}
	hub, err = loadKubeconfig(f.hub, "")
	return cluster, hub, err
}

// requestTimeout keeps a command that runs once from hanging on a server.
const requestTimeout = 30 * time.Second

// loadForOneRun is load for a command that does not watch.
func (f *clusterFlags) loadForOneRun() (cluster, hub *rest.Config, err error) {
	cluster, hub, err = f.load()
	for _, config := range []*rest.Config{cluster, hub} {
		if config != nil {
			config.Timeout = requestTimeout
		}
	}
	return cluster, hub, err
}

func loadKubeconfig(path, context string) (*rest.Config, error) {
	config, err := readKubeconfig(path, context)
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster to talk to; pass --kubeconfig, or set KUBECONFIG")
	}
	if err != nil {
		return nil, errors.New("load the kubeconfig: " + yamlfile.WithoutValues(err.Error()) +
			"; name a file and a context that work with: kubectl config get-contexts")
	}
	// The API server's own fairness does better than a fixed rate.
	config.QPS = -1
	config.UserAgent = "hookhealth"
	return config, nil
}

func readKubeconfig(path, context string) (*rest.Config, error) {
	if path == install.InCluster {
		return rest.InClusterConfig()
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	overrides := &clientcmd.ConfigOverrides{CurrentContext: context}
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides).ClientConfig()
}

// withClusterAdvice adds what to do if a cluster cannot be reached, or refuses the user.
func withClusterAdvice(err error) error {
	const another = "or choose another cluster with --context or --kubeconfig"
	_, isUnreachable := errors.AsType[*url.Error](err)
	switch {
	case isUnreachable:
		return fmt.Errorf("%w\nmake sure that kubectl reaches the cluster, %s", err, another)
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("%w\nlog in to the cluster again, %s", err, another)
	case apierrors.IsForbidden(err):
		return fmt.Errorf("%w\nask the cluster's administrator for that right, or choose another account with --context", err)
	}
	return err
}

const argoCDNamespaceHelp = "Argo CD's `NAMESPACE`, which holds argocd-cm"

func doctorCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "doctor",
		Short: "Look once at a live cluster for stuck hooks and syncs",
		Long: `Look once at a live cluster for leaked hook finalizers, syncs and deletions that are stuck,
Jobs whose Pods cannot start, Jobs and Workflows that a TTL will run again, and faults in
argocd-cm. For each sync that is older than --grace, it says what that waits for and why.
It needs nothing else installed, and changes nothing without --fix. Errors and warnings exit 1.

In a project, it takes the version, and expects the cluster to have the project's bundle.`,
		Example: `  hookhealth doctor
  hookhealth doctor --context prod --argocd-namespace gitops -o json`,
		Args: usage(0, 0),
	}).inProject().withBundle().withOutput(report.JSON, report.GitHub)
	var o doctor.Options
	clusters, flags := addClusterAndHubFlags(c.Command), c.Flags()
	addKeepFlags(flags, &o.Policy.KeepJobs, &o.Policy.ServerSideDiff)
	flags.StringVar(&o.ArgoCDNamespace, "argocd-namespace", "argocd", argoCDNamespaceHelp)
	flags.DurationVar(&o.Policy.Grace, "grace", defaultGrace, "how long Argo CD gets to finish something by itself")
	flags.BoolVar(&o.Fix, "fix", false, "release the finalizers that the controller would")
	return c.does(func(r command.Run, _ []string) error {
		if o.Policy.Grace < 0 {
			return errNegativeGrace
		}
		return r.Doctor(c.Context(), o, clusters.loadForOneRun)
	})
}

func uninstallCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "uninstall",
		Short: "Take hookhealth's holds and marks off every object, and unpark TTLs",
		Long: `Take hookhealth's holds and marks off every object, and unpark TTLs, so that the cluster
behaves as it did before. Remove the admission layer and the Deployment first.

It says first which objects Kubernetes will then delete. It is safe to run again.

To remove one install of several, name it with --namespace and --installation-id. No project file is read.`,
		Example: `  hookhealth uninstall --dry-run
  hookhealth uninstall --namespace hookhealth-green --installation-id green`,
		Args: usage(0, 0),
	})
	var o command.UninstallOptions
	clusters, flags := addClusterFlags(c.Command), c.Flags()
	flags.BoolVar(&o.DryRun, "dry-run", false, "only say what would happen")
	flags.StringVar(&o.Namespace, "namespace", "",
		"with --installation-id, the `NAMESPACE` that the install to remove went into (default all installs)")
	flags.StringVar(&o.InstallationID, "installation-id", "",
		"with --namespace, restore only the objects of the Argo CD with this `ID`")
	return c.does(func(r command.Run, _ []string) error {
		if (o.Namespace == "") != (o.InstallationID == "") {
			return errors.New("to remove one install of several, pass both --namespace and --installation-id: " +
				"hookhealth's own namespace, and the ID of its Argo CD; to remove all, pass neither")
		}
		config, _, err := clusters.loadForOneRun()
		if err != nil {
			return err
		}
		return r.Uninstall(c.Context(), config, o)
	})
}
