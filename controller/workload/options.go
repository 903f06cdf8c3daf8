package workload

import (
	"slices"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// This file reads how an Application is synced.

func selfHeals(app fields) bool {
	automated := app.object("spec", "syncPolicy", "automated")
	return automated.get("selfHeal") == true && automated.get("enabled") != false
}

func readDiff(annotations map[string]string, syncOptions []string) lifecycle.Diff {
	compareOptions := argocd.Words(annotations[argocd.CompareOptionsAnnotation])
	switch {
	case slices.Contains(compareOptions, argocd.CompareOptionClientSide):
		return lifecycle.ClientSideDiff
	case slices.Contains(compareOptions, argocd.CompareOptionServerSide):
		return lifecycle.ServerSideDiff
	case slices.Contains(syncOptions, argocd.SyncOptionServerSide):
		return lifecycle.ImpliedServerSideDiff
	}
	return lifecycle.DefaultDiff
}

// A syncRequest is how one sync was asked for. Its options need not be the ones
// in the Application's spec.
type syncRequest struct {
	replace, serverSide bool
	// selected is nil unless it syncs only some resources.
	selected []Resource
}

func readSyncRequest(app fields) syncRequest {
	sync := app.object("operation", "sync")
	if sync == nil {
		sync = app.object("status", "operationState", "operation", "sync")
	}
	options := sync.texts("syncOptions")
	request := syncRequest{
		replace:    slices.Contains(options, argocd.SyncOptionReplace),
		serverSide: slices.Contains(options, argocd.SyncOptionServerSide),
	}
	if request.isPlain() || sync.get("dryRun") == true {
		return syncRequest{}
	}
	for _, entry := range sync.list("resources") {
		request.selected = append(request.selected, resourceOf(entry))
	}
	return request
}

func (r syncRequest) isPlain() bool { return !r.replace && !r.serverSide }

// covers reports whether the sync includes an object.
func (r syncRequest) covers(key Key) bool {
	return r.selected == nil || slices.ContainsFunc(r.selected, func(selected Resource) bool {
		inNamespace := selected.Namespace == "" || selected.Namespace == key.Namespace
		return selected.GroupKind == key.Kind.GroupKind() && selected.Name == key.Name && inNamespace
	})
}
