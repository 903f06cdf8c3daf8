// Package live reads from and writes to API servers on behalf of package
// lifecycle. [Client.Decide] reads an object and its Application, and
// [Client.Apply] turns the decision into a conditional write.
//
// It keeps no cache and runs no loop: that is the controller's part. It is
// exported for hookhealth's own commands.
package live

import (
	"cmp"
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
)

// The resources that are read besides the workloads.
var (
	Applications = schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"}
	ConfigMaps   = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	Namespaces   = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
	pods         = schema.GroupVersionResource{Version: "v1", Resource: "pods"}
	leases       = schema.GroupVersionResource{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"}
)

// A Client decides and acts on what the API servers say now, never on a cache.
type Client struct {
	// Cluster has the Jobs and Workflows, and Hub has the Applications. They are
	// often the same.
	Cluster, Hub dynamic.Interface
	Policy       lifecycle.Policy
}

// NewClient returns a client. A nil hub means that Argo CD is in the same cluster.
func NewClient(cluster, hub *rest.Config, policy lifecycle.Policy) (Client, error) {
	clusterClient, err := dynamic.NewForConfig(cluster)
	if err != nil {
		return Client{}, err
	}
	hubClient, err := dynamic.NewForConfig(cmp.Or(hub, cluster))
	if err != nil {
		return Client{}, err
	}
	return Client{Cluster: clusterClient, Hub: hubClient, Policy: policy}, nil
}

// A Step is a decision about one version of an object.
type Step struct {
	lifecycle.Decision
	Workload *workload.Workload

	object *unstructured.Unstructured
}

// A HubError is a failure to read Applications. It does not wrap its cause, so
// that a missing CRD can never pass for a missing object.
type HubError struct{ cause error }

// Error returns the cause's text.
func (e *HubError) Error() string { return "read Applications: " + e.cause.Error() }

// Decide returns the next step for an object. With a [HubError], the step says
// why nothing is done.
func (c Client) Decide(ctx context.Context, settings *workload.Settings, key workload.Key) (Step, error) {
	return c.decide(ctx, settings, key, lifecycle.Decide)
}

// DecideFinalizer is [Client.Decide] for the hook finalizer alone. No mark or TTL
// can then come before a release.
func (c Client) DecideFinalizer(ctx context.Context, settings *workload.Settings, key workload.Key) (Step, error) {
	return c.decide(ctx, settings, key, decideFinalizer)
}

type decider func(lifecycle.Object, lifecycle.Application, lifecycle.Policy, time.Time) lifecycle.Decision

func decideFinalizer(
	o lifecycle.Object, app lifecycle.Application, policy lifecycle.Policy, now time.Time,
) lifecycle.Decision {
	o.Guard = lifecycle.RefusesGuard
	o.Spent = lifecycle.Unmarked
	o.TTL = lifecycle.TTL{}
	return lifecycle.Decide(o, app, policy, now)
}

// decide reads the object and then its Application. The order matters: an
// Application that is idle after a hook was seen has finished with that hook,
// while one that was idle before may have started it since.
func (c Client) decide(ctx context.Context, settings *workload.Settings, key workload.Key, by decider) (Step, error) {
	u, err := c.resource(key).Get(ctx, key.Name, metav1.GetOptions{})
	if err != nil {
		return Step{}, err
	}
	w := workload.Read(key.Kind, u)
	app, err := settings.ApplicationOf(w, func(name string) ([]*workload.App, error) { return c.findApps(ctx, name) })

	policy := c.Policy
	if key.Kind.IsOther() {
		// These kinds are not watched, so a hold would never be released.
		policy.HoldDeleteHooks = false
	}
	step := Step{Decision: by(w.Object, app, policy, time.Now()), Workload: w, object: u}
	if err != nil {
		return step, &HubError{err}
	}
	return step, nil
}

func (c Client) resource(key workload.Key) dynamic.ResourceInterface {
	return c.Cluster.Resource(key.Kind.Resource).Namespace(key.Namespace)
}

// findApps lists, because only a list tells a missing object from a missing CRD.
func (c Client) findApps(ctx context.Context, name string) ([]*workload.App, error) {
	list, err := c.Hub.Resource(Applications).List(ctx, named(name))
	if err != nil {
		return nil, err
	}
	apps := make([]*workload.App, len(list.Items))
	for i := range list.Items {
		apps[i] = workload.ReadApp(&list.Items[i])
	}
	return apps, nil
}

func named(name string) metav1.ListOptions {
	return metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", name).String()}
}

// pageSize bounds memory, since a whole object takes some twenty times its size
// once it is decoded.
const pageSize = 100

// Each visits every object of a resource, a page at a time.
func Each(ctx context.Context, client dynamic.ResourceInterface, visit func(*unstructured.Unstructured)) error {
	_, err := EachSelected(ctx, client, "", visit)
	return err
}

// EachSelected is [Each] for the objects that match a field selector. It returns
// the resource version from which a watch can go on.
func EachSelected(
	ctx context.Context, client dynamic.ResourceInterface, fieldSelector string, visit func(*unstructured.Unstructured),
) (version string, err error) {
	// This names no resource version, because the server ignores a limit at "0".
	options := metav1.ListOptions{FieldSelector: fieldSelector, Limit: pageSize}
	for {
		page, err := client.List(ctx, options)
		if err != nil {
			return "", err
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		options.Continue = page.GetContinue()
		if options.Continue == "" {
			return page.GetResourceVersion(), nil
		}
	}
}

// EachWorkload visits every Job and Workflow. A cluster need not have the
// Workflow CRD, but a server that has no Jobs is not the cluster that was meant.
func (c Client) EachWorkload(ctx context.Context, visit func(*workload.Kind, *unstructured.Unstructured)) error {
	for _, kind := range workload.Kinds {
		err := Each(ctx, c.Cluster.Resource(kind.Resource), func(u *unstructured.Unstructured) { visit(kind, u) })
		lacksCRD := kind == workload.Workflow && apierrors.IsNotFound(err)
		if err != nil && !lacksCRD {
			return fmt.Errorf("list %s: %w", kind.Resource.Resource, err)
		}
	}
	return nil
}
