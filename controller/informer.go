package controller

import (
	"context"
	"errors"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/hookhealth/hookhealth/controller/live"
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

// GetObjectKind and DeepCopyObject let a summary stand in a list.
func (*summary[T]) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

// DeepCopyObject need not copy, since a summary is never changed.
func (s *summary[T]) DeepCopyObject() runtime.Object { return s }

// watched says what an informer watches and keeps.
type watched[T any] struct {
	client        dynamic.ResourceInterface
	name          string // for the log
	fieldSelector string
	summarize     func(*unstructured.Unstructured) T
	index         func(T) []string   // may be nil
	errors        prometheus.Counter // may be nil
	log           logr.Logger
}

const (
	indexName = "index"
	// crdPoll is how often a missing CRD is looked for. Watching CRDs instead
	// would need the right to read them all.
	crdPoll = 3 * time.Second
)

func newInformer[T any](w watched[T]) informer[T] {
	options := toolscache.SharedIndexInformerOptions{ObjectDescription: w.name}
	if w.index != nil {
		index := func(obj any) ([]string, error) { return w.index(valueOf[T](obj)), nil }
		options.Indexers = toolscache.Indexers{indexName: index}
	}
	source := &toolscache.ListWatch{ListWithContextFunc: w.list, WatchFuncWithContext: w.watch}
	shared := toolscache.NewSharedIndexInformerWithOptions(source, &unstructured.Unstructured{}, options)
	_ = shared.SetTransform(w.transform) // This fails only once the informer has started.
	return informer[T]{shared}
}

// list is called where the server cannot stream a list. It waits for a missing CRD.
func (w watched[T]) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	for first := true; ; first = false {
		list, err := w.listSummaries(ctx)
		w.noteError(ctx, err)
		if !apierrors.IsNotFound(err) {
			return list, err
		}
		if first {
			w.log.Info("the cluster has no such resource; waiting for its CRD", "resource", w.name)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(crdPoll):
		}
	}
}

// listSummaries summarizes each page as it comes. Client-go would hold every whole
// object before it transformed the first.
func (w watched[T]) listSummaries(ctx context.Context) (runtime.Object, error) {
	list := &internalversion.List{}
	version, err := live.EachSelected(ctx, w.client, w.fieldSelector, func(u *unstructured.Unstructured) {
		list.Items = append(list.Items, w.summaryOf(u))
	})
	list.ResourceVersion = version
	return list, err
}

func (w watched[T]) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.FieldSelector = w.fieldSelector
	events, err := w.client.Watch(ctx, options)
	w.noteError(ctx, err)
	return events, err
}

// noteError is needed because client-go retries a refused connection in silence.
func (w watched[T]) noteError(ctx context.Context, err error) {
	if err == nil || ctx.Err() != nil {
		return
	}
	if w.errors != nil {
		w.errors.Inc()
	}
	if !apierrors.IsNotFound(err) {
		w.log.Error(err, "cannot read", "resource", w.name)
	}
}

// transform may be given an object that it has summarized already.
func (w watched[T]) transform(obj any) (any, error) {
	u, ok := obj.(*unstructured.Unstructured)
	if !ok {
		return obj, nil
	}
	return w.summaryOf(u), nil
}

func (w watched[T]) summaryOf(u *unstructured.Unstructured) *summary[T] {
	return &summary[T]{u.GetNamespace(), u.GetName(), u.GetResourceVersion(), w.summarize(u)}
}

func valueOf[T any](obj any) T {
	if tombstone, ok := obj.(toolscache.DeletedFinalStateUnknown); ok {
		obj = tombstone.Obj
	}
	return obj.(*summary[T]).value
}

// get returns the zero value for an object that is not there.
func (i informer[T]) get(namespace, name string) T {
	obj, found, _ := i.GetStore().GetByKey(toolscache.NewObjectName(namespace, name).String())
	if !found {
		var zero T
		return zero
	}
	return valueOf[T](obj)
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
		AddFunc:    notify,
		UpdateFunc: func(_, obj any) { notify(obj) },
		DeleteFunc: notify,
	})
	go i.RunWithContext(ctx)
	go func() {
		if toolscache.WaitForCacheSync(ctx.Done(), i.HasSynced) {
			synced()
		}
	}()
	return err
}
