package cluster

import "sigs.k8s.io/controller-runtime/pkg/envtest"

// An Option changes how the API server starts.
type Option func(*envtest.APIServer)

// Gate sets a feature gate, such as "WatchList=false".
func Gate(gate string) Option {
	return func(server *envtest.APIServer) { server.Configure().Append("feature-gates", gate) }
}

// ServePolicies has the API server store mutating policies. Without [RunPolicies], it runs none.
func ServePolicies(server *envtest.APIServer) {
	server.Configure().Append("runtime-config", "admissionregistration.k8s.io/v1beta1=true")
}

// RunPolicies switches mutating policies on.
func RunPolicies(server *envtest.APIServer) {
	ServePolicies(server)
	Gate("MutatingAdmissionPolicy=true")(server)
}

// RequireServiceAccounts has the API server refuse a Pod whose ServiceAccount is
// missing, as a real one does. envtest switches that off.
func RequireServiceAccounts(server *envtest.APIServer) {
	server.Configure().Disable("disable-admission-plugins")
}
