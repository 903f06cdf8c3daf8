package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// clusterFlags say which clusters to talk to.
type clusterFlags struct{ kubeconfig, context, hub string }

// inCluster stands for the Pod's own cluster, when the other has the kubeconfig.
const inCluster = "in-cluster"

func addClusterFlags(cmd *cobra.Command, withHub bool) *clusterFlags {
	f := &clusterFlags{}
	cmd.Flags().StringVar(&f.kubeconfig, "kubeconfig", "", "the kubeconfig `FILE` of the cluster with the Jobs (default as for kubectl)")
	cmd.Flags().StringVar(&f.context, "context", "", "the `NAME` of that cluster's context (default the current one)")
	if withHub {
		cmd.Flags().StringVar(&f.hub, "argocd-kubeconfig", "", "the kubeconfig `FILE` of the cluster with Argo CD, if that is another, or "+inCluster)
	}
	return f
}

// load returns no hub if Argo CD is in the same cluster.
func (f *clusterFlags) load() (cluster, hub *rest.Config, err error) {
	if cluster, err = loadKubeconfig(f.kubeconfig, f.context); err == nil && f.hub != "" {
		hub, err = loadKubeconfig(f.hub, "")
	}
	return cluster, hub, err
}

func loadKubeconfig(path, context string) (config *rest.Config, err error) {
	if path == inCluster {
		config, err = rest.InClusterConfig()
	} else {
		rules := clientcmd.NewDefaultClientConfigLoadingRules()
		rules.ExplicitPath = path
		config, err = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: context}).ClientConfig()
	}
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster to talk to; pass --kubeconfig, or set KUBECONFIG")
	} else if err != nil {
		return nil, fmt.Errorf("load the kubeconfig: %w", err)
	}
	config.QPS = -1 // the API server's own fairness does better than a fixed rate
	config.UserAgent = "hookhealth"
	return config, nil
}
