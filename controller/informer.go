package controller

import (
	"context"
	"errors"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	toolscache "k8s.io/client-go/tools/cache"
)

// An informer watches a resource, and keeps only a summary of each object. The
// manager's own cache would keep whole objects, and need each CRD at the start.
type informer[T any] struct {
	toolscache.SharedIndexInformer
}

// A summary is what an informer stores.
type summary[T any] struct {
	namespace, name, version string
	value                    T
}

// GetObjectMeta gives client-go the key and the version.
func (s *summary[T]) GetObjectMeta() metav1.Object {
	return &metav1.ObjectMeta{Namespace: s.namespace, Name: s.name, ResourceVersion: s.version}
}

// watched says what an informer watches and keeps.
type watched[T any] struct {
	client        dynamic.ResourceInterface
	name          string // for the log
	fieldSelector string
	summarize     func(*unstructured.Unstructured) T
	index         func(T) []string
	errors        prometheus.Counter // may be nil
}

const (
	indexName = "index"
	// crdPoll is how often a missing CRD is looked for. Watching CRDs instead
	// would need the right to read them all.
	crdPoll = 3 * time.Second
)

func newInformer[T any](w watched[T], log logr.Logger) (informer[T], error) {
	// Client-go retries a refused connection without a word.
	note := func(ctx context.Context, err error) {
		if err == nil || ctx.Err() != nil {
			return
		}
		if w.errors != nil {
			w.errors.Inc()
		}
		if !apierrors.IsNotFound(err) {
			log.Error(err, "cannot read", "resource", w.name)
		}
	}
	source := &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.FieldSelector = w.fieldSelector
			for first := true; ; first = false {
				list, err := w.client.List(ctx, options)
				if note(ctx, err); !apierrors.IsNotFound(err) {
					return list, err
				}
				if first {
					log.Info("the cluster has no such resource; waiting for its CRD", "resource", w.name)
				}
				select {
				case <-ctx.Done():
					return nil, ctx.Err()
				case <-time.After(crdPoll):
				}
			}
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector = w.fieldSelector
			events, err := w.client.Watch(ctx, options)
			note(ctx, err)
			return events, err
		},
	}
	options := toolscache.SharedIndexInformerOptions{ObjectDescription: w.name}
	if w.index != nil {
		options.Indexers = toolscache.Indexers{indexName: func(obj any) ([]string, error) { return w.index(valueOf[T](obj)), nil }}
	}
	i := informer[T]{toolscache.NewSharedIndexInformerWithOptions(source, &unstructured.Unstructured{}, options)}
	return i, i.SetTransform(func(obj any) (any, error) {
		if u, ok := obj.(*unstructured.Unstructured); ok {
			return &summary[T]{u.GetNamespace(), u.GetName(), u.GetResourceVersion(), w.summarize(u)}, nil
		}
		return obj, nil // a summary already
	})
}

func valueOf[T any](obj any) T {
	if tombstone, ok := obj.(toolscache.DeletedFinalStateUnknown); ok {
		obj = tombstone.Obj
	}
	return obj.(*summary[T]).value
}

// get returns the zero value for an object that is not there.
func (i informer[T]) get(namespace, name string) (value T) {
	if obj, ok, _ := i.GetStore().GetByKey(toolscache.NewObjectName(namespace, name).String()); ok {
		value = valueOf[T](obj)
	}
	return value
}

func (i informer[T]) all() []T { return valuesOf[T](i.GetStore().List()) }

var errNotSynced = errors.New("they have not been listed yet")

func (i informer[T]) indexed(key string) ([]T, error) {
	if !i.HasSynced() {
		return nil, errNotSynced
	}
	objects, err := i.GetIndexer().ByIndex(indexName, key)
	return valuesOf[T](objects), err
}

func valuesOf[T any](objects []any) []T {
	values := make([]T, len(objects))
	for i, obj := range objects {
		values[i] = valueOf[T](obj)
	}
	return values
}

// run starts the informer. It calls changed for each object that is listed,
// added, updated or deleted, and synced once the first list is in.
func (i informer[T]) run(ctx context.Context, changed func(T), synced func()) error {
	notify := func(obj any) { changed(valueOf[T](obj)) }
	_, err := i.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: notify, UpdateFunc: func(_, obj any) { notify(obj) }, DeleteFunc: notify,
	})
	go i.RunWithContext(ctx)
	go func() {
		if toolscache.WaitForCacheSync(ctx.Done(), i.HasSynced) {
			synced()
		}
	}()
	return err
}
