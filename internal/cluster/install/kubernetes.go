package install

import (
	"fmt"
	"regexp"
	"strconv"
)

// Kubernetes is a minor version of Kubernetes 1.
type Kubernetes int

const (
	// OldestSupported is the first version whose validating policies, and match conditions, are stable.
	OldestSupported Kubernetes = 30
	// policyStable is the first whose mutating policies are.
	policyStable Kubernetes = 36
)

var kubernetesPattern = regexp.MustCompile(`^v?1\.(\d\d)([.+-].*)?$`)

// ParseKubernetes reads "1.34" or "v1.34.3".
func ParseKubernetes(text string) (Kubernetes, error) {
	m := kubernetesPattern.FindStringSubmatch(text)
	if m == nil {
		return 0, fmt.Errorf("unknown Kubernetes version %q; write it as 1.34", text)
	}
	minor, err := strconv.Atoi(m[1])
	return Kubernetes(minor), err
}

func (k Kubernetes) String() string { return fmt.Sprintf("1.%d", int(k)) }

// mutatingPolicies returns the version of that API, or "" if there is none.
func (k Kubernetes) mutatingPolicies() string { return k.apiVersion(32, 34, policyStable) }

func (k Kubernetes) validatingPolicies() string { return k.apiVersion(28, 28, OldestSupported) }

// canConfine reports whether validating policies are on by default.
func (k Kubernetes) canConfine() bool { return k.validatingPolicies() == "v1" }

func (k Kubernetes) apiVersion(alpha, beta, stable Kubernetes) string {
	switch {
	case k >= stable:
		return "v1"
	case k >= beta:
		return "v1beta1"
	case k >= alpha:
		return "v1alpha1"
	}
	return ""
}
