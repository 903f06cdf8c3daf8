package controller

import (
	"k8s.io/client-go/util/workqueue"

	"github.com/hookhealth/hookhealth/controller/workload"
)

// A waker queues the objects that a change in the cache may concern.
type waker struct {
	cache *cache
	queue workqueue.TypedInterface[workload.Key]
}

func (k waker) one(w *workload.Workload) { k.queue.Add(w.Key) }

func (k waker) all() {
	k.workloadsIf(func(*workload.Workload) bool { return true })
	for _, app := range k.cache.apps.all() {
		k.otherHooksOf(app)
	}
}

func (k waker) objectsIn(ns namespace) {
	k.workloadsIf(func(w *workload.Workload) bool { return w.Namespace == ns.name })
}

func (k waker) objectsOf(app *workload.App) {
	k.otherHooksOf(app)
	for _, workloads := range k.cache.workloads {
		// If the workloads are not listed yet, all of them wake once they are.
		owned, _ := workloads.indexed(app.Name)
		for _, w := range owned {
			k.one(w)
		}
	}
}

func (k waker) otherHooksOf(app *workload.App) {
	for _, key := range k.cache.others.hooksOf(app) {
		k.queue.Add(key)
	}
}

func (k waker) workloadsIf(concerned func(*workload.Workload) bool) {
	for _, workloads := range k.cache.workloads {
		for _, w := range workloads.all() {
			if concerned(w) {
				k.one(w)
			}
		}
	}
}
