package tend

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/pager"
)

// Each visits every object of a resource, a page at a time.
func Each(ctx context.Context, client dynamic.ResourceInterface, visit func(*unstructured.Unstructured)) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.List(ctx, options)
	})
	pages.PageBufferSize = 1
	return pages.EachListItem(ctx, metav1.ListOptions{}, func(obj runtime.Object) error {
		visit(obj.(*unstructured.Unstructured))
		return nil
	})
}

// EachWorkload visits every Job and Workflow.
func (l Live) EachWorkload(ctx context.Context, visit func(*Kind, *unstructured.Unstructured)) error {
	for _, kind := range Kinds {
		err := Each(ctx, l.Cluster.Resource(kind.Resource), func(u *unstructured.Unstructured) { visit(kind, u) })
		if err != nil && !apierrors.IsNotFound(err) { // the CRD is optional
			return fmt.Errorf("list %s: %w", kind.Resource.Resource, err)
		}
	}
	return nil
}
