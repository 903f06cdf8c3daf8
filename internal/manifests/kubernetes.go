package manifests

import (
	"fmt"
	"regexp"
	"strconv"
)

// Kubernetes is a minor version of Kubernetes 1.
type Kubernetes int

// The first versions that have validating policies, and mutating ones, on by default.
const (
	validatingStable Kubernetes = 30
	PolicyStable     Kubernetes = 36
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
func (k Kubernetes) mutatingPolicies() string { return k.apiVersion(32, 34, PolicyStable) }

func (k Kubernetes) validatingPolicies() string { return k.apiVersion(28, 28, validatingStable) }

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

// Needs returns the earliest Kubernetes that takes the objects that are printed for the latest.
func (o Options) Needs() Kubernetes {
	if o.Admission == Policy {
		return PolicyStable
	}
	return validatingStable
}
