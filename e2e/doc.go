// Package e2e tests hookhealth against the real things: Argo CD's own Go code,
// and Kubernetes and Argo CD running as local processes. It is a module of its
// own so that hookhealth does not depend on Argo CD. Run it with "make e2e".
package e2e
