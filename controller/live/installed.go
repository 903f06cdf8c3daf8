package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/suffix"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// LastRenewal returns when a controller last renewed hookhealth's lease in a namespace, or
// in any if that is empty. It is zero if none holds it.
func (c Client) LastRenewal(ctx context.Context, namespace string) (time.Time, error) {
	list, err := c.Cluster.Resource(leases).Namespace(namespace).List(ctx, named(admission.Name))
	if err != nil {
		return time.Time{}, err
	}
	var last time.Time
	for _, lease := range list.Items {
		spec := kube.Fields(lease.Object).At("spec")
		if renewed := spec.Time("renewTime"); spec.Text("holderIdentity") != "" && renewed.After(last) {
			last = renewed
		}
	}
	return last, nil
}

const policyBindings = "mutatingadmissionpolicybindings"

// parkers are the resources through which admission can park a TTL.
var parkers = []schema.GroupVersionResource{
	{Group: admissionv1.GroupName, Version: "v1", Resource: "mutatingwebhookconfigurations"},
	{Group: admissionv1.GroupName, Version: "v1", Resource: policyBindings},
	{Group: admissionv1.GroupName, Version: "v1beta1", Resource: policyBindings},
	{Group: admissionv1.GroupName, Version: "v1alpha1", Resource: policyBindings},
}

// Remaining names the parts of the install in a namespace that would put its
// changes back. An empty namespace means every install. With an error, there may
// be more parts than it returns.
func (c Client) Remaining(ctx context.Context, namespace string) ([]string, error) {
	var parts []string
	var unread unreadResources
	for _, resource := range parkers {
		err := Each(ctx, c.Cluster.Resource(resource), func(u *unstructured.Unstructured) {
			part := u.GetKind() + " " + u.GetName()
			if isParker(u.GetName(), namespace) && !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		})
		unread.note(resource, err)
	}

	runs, err := c.controllerRuns(ctx, namespace)
	unread.note(leases, err)
	if runs {
		parts = append(parts, "the running controller")
	}
	return parts, unread.err()
}

// Admissions returns the webhook or the policy of each install.
func (c Client) Admissions(ctx context.Context) ([]admission.Installed, error) {
	var installs []admission.Installed
	for _, resource := range parkers {
		if resource.Resource == policyBindings {
			resource.Resource = "mutatingadmissionpolicies"
		}
		err := Each(ctx, c.Cluster.Resource(resource), func(u *unstructured.Unstructured) {
			if installed, ok := admission.ReadInstalled(u.Object); ok && isParker(u.GetName(), "") {
				installs = append(installs, installed)
			}
		})
		// Most clusters serve no policies. They refuse a list of them all the same, unless the user has the right.
		isMoot := apierrors.IsNotFound(err) || apierrors.IsForbidden(err) && installs != nil
		if err != nil && !isMoot {
			return nil, err
		}
	}
	return installs, nil
}

func isParker(suffixed, namespace string) bool {
	name, owner := suffix.Split(suffixed)
	isOurs := name == admission.Name || strings.HasPrefix(name, admission.Name+"-park-")
	return isOurs && (namespace == "" || namespace == owner)
}

// unreadResources gathers the lists that failed.
type unreadResources struct {
	forbidden []string
	failures  []error
}

func (u *unreadResources) note(resource schema.GroupVersionResource, err error) {
	name := resource.GroupResource().String()
	switch {
	case err == nil:
	case apierrors.IsNotFound(err) && resource.Resource == policyBindings:
		// Most clusters serve these at one version, or at none.
	case !apierrors.IsForbidden(err):
		u.failures = append(u.failures, fmt.Errorf("list %s: %w", name, err))
	case !slices.Contains(u.forbidden, name):
		u.forbidden = append(u.forbidden, name)
	}
}

func (u *unreadResources) err() error {
	var rights error
	if u.forbidden != nil {
		rights = errors.New("you lack the right to list " + strings.Join(u.forbidden, ", ") + "; run as a user who can")
	}
	return errors.Join(rights, errors.Join(u.failures...))
}

// renewalWait is longer than a leader's two seconds between renewals.
const renewalWait = 3 * time.Second

// controllerRuns waits for a renewal, because a killed controller leaves its
// lease behind.
func (c Client) controllerRuns(ctx context.Context, namespace string) (bool, error) {
	first, err := c.LastRenewal(ctx, namespace)
	if err != nil || time.Since(first) >= time.Minute {
		return false, err
	}
	time.Sleep(renewalWait)
	second, err := c.LastRenewal(ctx, namespace)
	return second.After(first), err
}
