package cluster

import "sigs.k8s.io/controller-runtime/pkg/envtest"

// An Option changes how the API server starts.
type Option func(*envtest.APIServer)

// Gate sets a feature gate, such as "WatchList=false".
func Gate(gate string) Option {
	return func(server *envtest.APIServer) { server.Configure().Append("feature-gates", gate) }
}

// RequireServiceAccounts has the API server refuse a Pod whose ServiceAccount is
// missing, as a real one does. envtest switches that off.
func RequireServiceAccounts(server *envtest.APIServer) {
	server.Configure().Disable("disable-admission-plugins")
}
