package tend

import (
	"context"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var leases = schema.GroupVersionResource{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"}

// LastRenewal returns when a controller last renewed hookhealth's lease, in any
// namespace. It is zero if none holds it.
func (l Live) LastRenewal(ctx context.Context) (last time.Time, err error) {
	list, err := l.Cluster.Resource(leases).List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=hookhealth"})
	if err != nil {
		return last, err
	}
	for _, lease := range list.Items {
		if f := fields(lease.Object); f.text("spec", "holderIdentity") != "" && f.time("spec", "renewTime").After(last) {
			last = f.time("spec", "renewTime")
		}
	}
	return last, nil
}

// renewalWait is longer than a leader's two seconds between renewals.
const renewalWait = 3 * time.Second

// StillInstalled names what would put hookhealth's changes back. What cannot be
// read counts as absent.
func (l Live) StillInstalled(ctx context.Context) (parts []string) {
	for _, resource := range [][2]string{
		{"v1", "mutatingwebhookconfigurations"},
		{"v1", "mutatingadmissionpolicybindings"},
		{"v1beta1", "mutatingadmissionpolicybindings"},
		{"v1alpha1", "mutatingadmissionpolicybindings"},
	} {
		client := l.Cluster.Resource(schema.GroupVersionResource{Group: "admissionregistration.k8s.io", Version: resource[0], Resource: resource[1]})
		_ = Each(ctx, client, func(u *unstructured.Unstructured) {
			part := u.GetKind() + " " + u.GetName()
			if (u.GetName() == "hookhealth" || strings.HasPrefix(u.GetName(), "hookhealth-park-")) && !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		})
	}
	// A killed controller leaves its lease behind, so this waits for a renewal.
	if first, _ := l.LastRenewal(ctx); time.Since(first) < time.Minute {
		time.Sleep(renewalWait)
		if second, _ := l.LastRenewal(ctx); second.After(first) {
			parts = append(parts, "the running controller")
		}
	}
	return parts
}
