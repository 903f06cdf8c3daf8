package plan

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// whenDeleted words the end of a hook that runs in a phase.
func whenDeleted(phase argocd.Phase, o *order.Object) string {
	switch {
	case phase == argocd.PreDelete && o.DeletedWithApp():
		return fmt.Sprintf("with wave %d", o.Wave)
	case phase.IsDelete():
		return whenCleanedUp(phase, o.Hook)
	}

	var times []string
	switch {
	case o.HookSucceeded && o.HookFailed:
		times = append(times, "when the sync ends")
	case o.HookSucceeded && phase == argocd.SyncFail && !o.IsGenerated:
		times = append(times, "when a later sync succeeds")
	case o.HookSucceeded && phase != argocd.SyncFail:
		times = append(times, "when the sync succeeds")
	case o.HookFailed:
		times = append(times, "when the sync fails")
	}
	// A generated name is new each time, so there is nothing to delete before creating it.
	if o.BeforeHookCreation && !o.IsGenerated {
		times = append(times, "before it runs again")
	}
	switch {
	case times != nil:
		return strings.Join(times, ", or ")
	case o.DeletedWithApp():
		return "only with the Application"
	}
	return "by nobody"
}

func whenCleanedUp(phase argocd.Phase, hook argocd.Hook) string {
	switch {
	case hook.HookSucceeded && hook.HookFailed:
		return "at the end"
	case hook.HookSucceeded:
		return fmt.Sprintf("at the end, if every %s hook succeeded", phase)
	case hook.HookFailed:
		return fmt.Sprintf("only if a %s hook fails", phase)
	}
	return "by nobody"
}

// notesOn returns what is unusual about a task.
func (b *builder) notesOn(phase argocd.Phase, task order.Task) []string {
	var notes []string
	if task.MovedFor != nil {
		notes = append(notes, "moved up, since "+Name(task.MovedFor.ID)+" needs it")
	}
	if task.MovedFirst {
		notes = append(notes, "moved up, since it is the destination")
	}
	if task.Namespace != "" && kinds.IsClusterScoped(task.Kind) {
		notes = append(notes, "its namespace is ignored")
	}
	if phase == order.Delete && task.Kind == order.NamespaceKind {
		notes = append(notes, "takes with it all that is still inside")
	}
	if phase == order.Delete && task.IsHook {
		notes = append(notes, "hook, left from its run")
	}
	if phase == argocd.PreDelete && task.StaysAfterSync() && !task.IsGenerated {
		notes = append(notes, "is still there from the sync, so it does not run again")
	}
	// Without BeforeHookCreation, no policy acts between two phases of one sync.
	isRepeat := phase != task.Phases[0] && task.MovedFor == nil && !task.MovedFirst
	if !b.isDeletion && isRepeat && phase != argocd.SyncFail && !task.BeforeHookCreation && !task.IsGenerated {
		notes = append(notes, fmt.Sprintf("is still there from %s, so it does not run again", task.Phases[0]))
	}
	return notes
}

// Name returns Kind/namespace/name, or Kind/name if the manifest has no namespace.
func Name(id kube.ID) string {
	_, kind := id.Kind.Split()
	if id.Namespace == "" {
		return kind + "/" + id.Name
	}
	return id.String()
}

func whyReplaced(this, last yamlfile.Pos) string {
	return fmt.Sprintf("the one at %s:%d is dropped for the one at %s:%d, which has the same name",
		this.File, this.Line, last.File, last.Line)
}

func (b *builder) whyUntouched(o *order.Object, deletedNamespaces map[string]bool) string {
	isDeleteHook := o.RunsIn(argocd.PreDelete) || o.RunsIn(argocd.PostDelete)
	switch {
	case isDeleteHook:
		return "runs when the Application is deleted"
	case len(o.Phases) == 0:
		return b.whyNeverApplied(o)
	case !o.StaysAfterSync() && o.Phases[0] == argocd.SyncFail:
		return "never made, as no sync failed"
	case !o.StaysAfterSync():
		return "gone since the sync succeeded"
	case o.Kind == order.CRDKind:
		return "stays, as every CRD does"
	case deletedNamespaces[o.NamespaceIn(b.destination)] && !kinds.IsClusterScoped(o.Kind):
		return "asks to stay, but goes with its Namespace"
	}
	return "stays, for its Delete=false or Helm's keep policy"
}

func (b *builder) whyNeverApplied(o *order.Object) string {
	switch {
	case o.IsOwned:
		return "left out: it has an owner, so it is taken for a controller's"
	case !o.IsHook:
		return "never applied: it is marked Skip"
	case o.Declared.Delete():
		return fmt.Sprintf("never applied: Argo CD %s does not run this delete hook", b.Version.Full())
	}
	return "never applied: its hook names no phase of Argo CD's"
}

func deletedNamespaces(ordered order.Plan) map[string]bool {
	deleted := map[string]bool{}
	for _, step := range ordered.Steps {
		for _, task := range step.Tasks {
			if step.Phase == order.Delete && task.Kind == order.NamespaceKind {
				deleted[task.Name] = true
			}
		}
	}
	return deleted
}
