package live

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/hookhealth/hookhealth/controller/workload"
)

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
