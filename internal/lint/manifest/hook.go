package manifest

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A deletePhase is a hook phase that only some versions of Argo CD run.
type deletePhase struct {
	name  argocd.Phase
	needs argocd.Behavior
	since string
}

var (
	preDelete  = deletePhase{name: argocd.PreDelete, needs: argocd.PreDeleteHooks, since: "3.3"}
	postDelete = deletePhase{name: argocd.PostDelete, needs: argocd.PostDeleteHooks, since: "2.10"}
)

// An unsupportedPhase is one that an object asks for and will not get.
type unsupportedPhase struct {
	deletePhase
	annotation *yamlfile.Node
	// isInList is set if the annotation names other phases too.
	isInList bool
}

// unsupported returns the delete phases that the object names, and that this Argo CD does not run.
func (o *Object) unsupported() []unsupportedPhase {
	var all []unsupportedPhase
	for _, phase := range []deletePhase{preDelete, postDelete} {
		if o.declared.RunsIn(phase.name) && !o.hook.RunsIn(phase.name) {
			annotation := o.phaseAnnotation(phase)
			all = append(all, unsupportedPhase{deletePhase: phase, annotation: annotation, isInList: len(argocd.Words(annotation.Text())) > 1})
		}
	}
	return all
}

// lastDeletePhase returns the last phase in which a delete hook runs.
func (o *Object) lastDeletePhase() deletePhase {
	if o.hook.RunsIn(argocd.PostDelete) {
		return postDelete
	}
	return preDelete
}

// phaseAnnotation returns Argo CD's annotation if that names the phase, and
// otherwise Helm's.
func (o *Object) phaseAnnotation(phase deletePhase) *yamlfile.Node {
	if slices.Contains(o.words(argocd.HookAnnotation), string(phase.name)) {
		return o.annotation(argocd.HookAnnotation)
	}
	return o.annotation(argocd.HelmHookAnnotation)
}

// hookAnnotation returns Argo CD's annotation if the object has it, and otherwise Helm's.
func (o *Object) hookAnnotation() *yamlfile.Node {
	own := o.annotation(argocd.HookAnnotation)
	if own.Exists() {
		return own
	}
	return o.annotation(argocd.HelmHookAnnotation)
}

// isAlwaysDeleted reports whether the delete policy removes each run of a hook
// before the next one is created, whatever its result.
func isAlwaysDeleted(hook argocd.Hook) bool {
	return hook.BeforeHookCreation || (hook.HookSucceeded && hook.HookFailed)
}
