package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/hookhealth/hookhealth/internal/cluster/install"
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
		return nil, errors.New("load the kubeconfig: " + yamlfile.WithoutValues(err.Error()))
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
