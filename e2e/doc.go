// Package e2e tests hookhealth against the real things: Argo CD's own Go code,
// and Kubernetes and Argo CD running as local processes. It is a module of its
// own so that hookhealth does not depend on Argo CD. Run it with "make e2e".
//
// The module links one Argo CD. To run another, set ARGOCD_BIN to its binary, ARGOCD_VERSION to its
// version with the patch, and ARGOCD_SRC to its source, which gives the CRDs and the corpus of checks.
//
// The tests of render and of ApplicationSets need no cluster: they call Argo CD's own repo server
// and generators. To add a case, add a line to cases.yaml in testdata/render or testdata/appset.
//
// In "make e2e-long", the flags -sequences, -actions and -seed widen the random syncs, -changes
// the random changes, and -deletions the race of a delete hook that is created twice.
package e2e
