package install

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/health"
)

// Served says which admission policies work on a cluster that has been asked.
type Served struct{ Mutating, Validating API }

// An API is one kind of admission policy on a cluster.
type API struct {
	// Version is empty if the policies do not work there.
	Version string
	// Evidence says how that is known, as a clause that can follow "since".
	Evidence string
}

// Fit chooses the admission layer, unless the user has. It returns what the
// user should know or do, even with an error.
func (o *Options) Fit() (notes []string, err error) {
	if !o.Kubernetes.canConfine() {
		notes = append(notes,
			"before Kubernetes 1.30, no policy limits what the controller's account can change in a Job")
	}
	notes = append(notes, o.fitAdmission()...)
	if o.HasWorkloads() {
		notes = append(notes, o.protectionNotes()...)
		notes = append(notes, o.pluralNotes()...)
	}

	if o.Side == Both {
		return notes, nil
	}
	if o.RunsOn == Hub && o.Webhook() {
		return notes, errors.New("a spoke cannot reach a webhook on the hub; " +
			"use --admission policy with a --kube-version that has it, --admission none, or --runs-on spoke")
	}
	if o.HasController() {
		const secret = "create the Secret %s/%s, with the key kubeconfig, for the ServiceAccount on the other side"
		notes = append(notes, fmt.Sprintf(secret, o.Namespace, remoteSecret))
	}
	return notes, nil
}

func (o *Options) fitAdmission() (notes []string) {
	if o.DryRun {
		o.Admission = None
		o.ProtectWorkflows = false
		return []string{"a dry run has no admission layer, since nothing would honour a parked TTL"}
	}
	if o.Admission == "" {
		o.Admission = Webhook
		if o.Side != Both && o.RunsOn == Hub && o.hasPolicies() {
			o.Admission = Policy
			notes = append(notes, "chose --admission=policy, since a spoke cannot reach a webhook on the hub")
		}
	}
	if o.Admission != Policy || o.mutatingPolicies() == "" {
		return notes
	}

	switch {
	case !o.hasPolicies():
		notes = append(notes, "kept your --admission=policy, although "+o.Served.Mutating.Evidence, o.mutatingGateNote())
	case o.Served == nil && o.Kubernetes < policyStable:
		notes = append(notes, o.mutatingGateNote())
	}
	return append(notes, "a policy parks no Workflow; if a Workflow with a TTL is a delete hook, "+
		"use --admission webhook or --hold-delete-hooks")
}

// hasPolicies goes by what the cluster serves, or by its version if it was not asked.
func (o Options) hasPolicies() bool {
	if o.Served != nil {
		return o.Served.Mutating.Version != ""
	}
	return o.mutatingPolicies() != ""
}

func (o Options) mutatingGateNote() string {
	gate := o.gateNote("MutatingAdmissionPolicy", o.mutatingPolicies())
	return gate + "; if you cannot set those, use --admission webhook"
}

// protectionNotes says if the policy of --protect-workflows needs a feature gate.
func (o Options) protectionNotes() []string {
	version := o.Kubernetes.validatingPolicies()
	isGated := version != "" && version != "v1"
	isOn := o.Served != nil && o.Served.Validating.Version != ""
	if !o.ProtectWorkflows || !isGated || isOn {
		return nil
	}
	note := "for --protect-workflows, " + o.gateNote("ValidatingAdmissionPolicy", version)
	if o.Served != nil {
		note += "; as it is, " + o.Served.Validating.Evidence
	}
	return []string{note}
}

func (o Options) gateNote(gate, version string) string {
	const note = "on Kubernetes %s the API server needs --feature-gates=%s=true and " +
		"--runtime-config=admissionregistration.k8s.io/%s=true"
	return fmt.Sprintf(note, o.Kubernetes, gate, version)
}

// mutatingPolicies returns the version at which to write them, or "" if there is none.
func (o Options) mutatingPolicies() string {
	if o.Served != nil && o.Served.Mutating.Version != "" {
		return o.Served.Mutating.Version
	}
	return o.Kubernetes.mutatingPolicies()
}

func (o Options) validatingPolicies() string {
	if o.Served != nil && o.Served.Validating.Version != "" {
		return o.Served.Validating.Version
	}
	return o.Kubernetes.validatingPolicies()
}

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

// ReleaseResources returns the resource of each of the ReleaseKinds, for RBAC.
func (o Options) ReleaseResources() (resources []schema.GroupResource) {
	for _, gk := range o.ReleaseKinds {
		group, _ := gk.Split()
		resources = append(resources, schema.GroupResource{Group: group, Resource: o.plural(gk)})
	}
	return resources
}

func (o Options) plural(gk health.GroupKind) string {
	_, kind := gk.Split()
	return cmp.Or(o.Plurals[gk], guessPlural(kind))
}

var (
	takesES  = regexp.MustCompile(`(s|x|ch|sh)$`)
	takesIES = regexp.MustCompile(`[^aeiou]y$`)
)

// guessPlural follows English. The guess in apimachinery makes "gatewaies".
func guessPlural(kind string) string {
	name := strings.ToLower(kind)
	switch {
	case name == "endpoints":
		return name
	case takesES.MatchString(name):
		return name + "es"
	case takesIES.MatchString(name):
		return strings.TrimSuffix(name, "y") + "ies"
	}
	return name + "s"
}

// pluralNotes says where each plural comes from.
func (o Options) pluralNotes() (notes []string) {
	for _, gk := range o.ReleaseKinds {
		note := "guessed that the resource of %s is %s; --from-cluster asks the cluster"
		switch {
		case o.Plurals[gk] != "":
			note = "the resource of %s is %s, says the cluster's discovery"
		case o.Plurals != nil:
			note = "the cluster has no %s yet, so guessed that its resource is %s; " +
				"the controller waits for the CRD, and if that has another plural, run this again"
		}
		notes = append(notes, fmt.Sprintf(note, gk, o.plural(gk)))
	}
	return notes
}
