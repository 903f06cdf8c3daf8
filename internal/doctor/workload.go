package doctor

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/tend"
)

func (e *exam) checkWorkloads(ctx context.Context) error {
	renewed, err := e.live.LastRenewal(ctx)
	absent := err == nil && time.Since(renewed) > time.Minute
	return e.live.EachWorkload(ctx, func(kind *tend.Kind, u *unstructured.Unstructured) {
		e.checkWorkload(tend.ReadWorkload(kind, u), absent)
	})
}

const keepTheJob = "remove the TTL, make the Job a hook, or install hookhealth's controller and admission layer"

func (e *exam) checkWorkload(w *tend.Workload, controllerIsAbsent bool) {
	app, _ := e.argo.ApplicationOf(w, func(name string) ([]*tend.App, error) { return e.apps[name], nil })
	if w.IsJob && !w.Hook.IsHook && w.TTL.Parkable && app.Lists && !app.Prunable && !w.Terminating {
		e.report("job-ttl", lint.Warning, w.String(),
			fmt.Sprintf("%s after it finishes this Job is deleted, its Application turns OutOfSync, and the next sync runs it again", w.TTL.Duration),
			keepTheJob)
	}
	if !w.TTL.Parked && !w.Spent || w.Terminating {
		return
	}

	what := "a parked TTL, so it will not be deleted"
	if w.Spent {
		what = "a spent mark, which blocks a sync if its delete policy changes"
	}
	const fix = "start the controller, with a --namespace-selector that covers this; or run hookhealth uninstall"
	// What was due a grace period ago has had time to be done.
	policy := e.Policy
	policy.StaleGuard = w.Spent // the controller's flag is not known here
	due := lifecycle.Decide(w.Object, app, policy, time.Now().Add(-e.Policy.Grace))
	switch {
	case controllerIsAbsent:
		e.report("untended", lint.Warning, w.String(), "it has "+what+", and no controller holds hookhealth's lease", fix)
	case due.Action == lifecycle.Delete || due.Action == lifecycle.Unmark:
		e.report("untended", lint.Warning, w.String(), "it has "+what+", and the controller has not acted though "+due.Message, fix)
	case app.Presence == lifecycle.Untracked:
		e.report("untended", lint.Warning, w.String(), "it has "+what+", and belongs to no Application", "set its TTL back, or delete it")
	}
}
