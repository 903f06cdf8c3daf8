package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// clusterFlags say which clusters to talk to.
type clusterFlags struct{ kubeconfig, hub string }

// inCluster stands for the Pod's own cluster, when the other has the kubeconfig.
const inCluster = "in-cluster"

func addClusterFlags(cmd *cobra.Command, withHub bool) *clusterFlags {
	f := &clusterFlags{}
	cmd.Flags().StringVar(&f.kubeconfig, "kubeconfig", "", "the kubeconfig `FILE` of the cluster with the Jobs (default as for kubectl)")
	if withHub {
		cmd.Flags().StringVar(&f.hub, "argocd-kubeconfig", "", "the kubeconfig `FILE` of the cluster with Argo CD, if that is another, or "+inCluster)
	}
	return f
}

// load returns no hub if Argo CD is in the same cluster.
func (f *clusterFlags) load() (cluster, hub *rest.Config, err error) {
	if cluster, err = loadKubeconfig(f.kubeconfig); err == nil && f.hub != "" {
		hub, err = loadKubeconfig(f.hub)
	}
	return cluster, hub, err
}

func loadKubeconfig(path string) (config *rest.Config, err error) {
	if path == inCluster {
		config, err = rest.InClusterConfig()
	} else {
		rules := clientcmd.NewDefaultClientConfigLoadingRules()
		rules.ExplicitPath = path
		config, err = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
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
