package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

var deleteHookOrderRule = rule.Rule[Application]{
	ID:       "delete-hook-order",
	Severity: finding.Warning,
	Check:    checkDeleteHookOrder,
	Doc:      "The delete hooks of one phase have different waves or Helm weights, and Argo CD creates them all at once.",
}

// An idleWave is a wave or a weight on a hook that no sync runs.
type idleWave struct {
	annotation string
	at         rule.Place
}

func (o *Object) idleWaves() []idleWave {
	// A hook that also runs in a sync has a use for its wave there.
	if !isApplied(o) || !o.hook.Delete() || o.declared.Sync() {
		return nil
	}
	var waves []idleWave
	for _, name := range o.written(waveAnnotations...) {
		if strings.TrimSpace(o.annotations[name]) == "0" {
			continue
		}
		waves = append(waves, idleWave{annotation: name, at: o.At(o.annotation(name))})
	}
	return waves
}

func checkDeleteHookOrder(app Application) []rule.Problem {
	var problems []rule.Problem
	reported := map[*order.Object]bool{}
	for _, phase := range []argocd.Phase{argocd.PreDelete, argocd.PostDelete} {
		var hooks []Summary
		for _, object := range app.Objects {
			if object.RunsIn(phase) {
				hooks = append(hooks, object)
			}
		}
		// Hooks that share one wave ask for no order.
		if !differInWave(hooks) {
			continue
		}
		for _, chart := range app.byChart(hooks) {
			losesOrder := ordersRuns(chart)
			for _, hook := range chart {
				if !reported[hook.Object] {
					problems = append(problems, unorderedHook(hook, phase, losesOrder && runsToResult(hook.Kind))...)
				}
				reported[hook.Object] = true
			}
		}
	}
	return problems
}

// byChart groups the hooks whose weights are surely meant for each other. A folder often has one rendered chart in each file.
func (app Application) byChart(hooks []Summary) [][]Summary {
	if app.IsWhole {
		return [][]Summary{hooks}
	}
	byFile := map[string][]Summary{}
	for _, hook := range hooks {
		byFile[hook.Pos.File] = append(byFile[hook.Pos.File], hook)
	}
	var charts [][]Summary
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		charts = append(charts, byFile[file])
	}
	return charts
}

func differInWave(hooks []Summary) bool {
	return slices.ContainsFunc(hooks, func(hook Summary) bool { return hook.Wave != hooks[0].Wave })
}

// ordersRuns reports whether the waves are meant to put one run after another. Charts also use them
// to put a Job after its account, and the Pod waits for that anyway.
func ordersRuns(hooks []Summary) bool {
	hasRun, hasOther := map[int]bool{}, map[int]bool{}
	var waves []int
	for _, hook := range hooks {
		waves = append(waves, hook.Wave)
		if runsToResult(hook.Kind) {
			hasRun[hook.Wave] = true
		} else {
			hasOther[hook.Wave] = true
		}
	}
	slices.Sort(waves)
	waves = slices.Compact(waves)
	for i, wave := range waves[1:] {
		followsOnlyRuns := !hasOther[waves[i]]
		if hasRun[wave] && followsOnlyRuns {
			return true
		}
	}
	return false
}

func unorderedHook(hook Summary, phase argocd.Phase, losesOrder bool) []rule.Problem {
	var problems []rule.Problem
	for _, wave := range hook.idleWaves {
		severity, fix := finding.Warning, "remove it; if the order matters, do the steps in one Job"
		if wave.annotation == argocd.HelmWeightAnnotation && !losesOrder {
			severity = finding.Note
			fix = "nothing, if it only puts an account or the like before its Job; if one Job must follow another, do the steps in one"
		}
		problems = append(problems, rule.Problem{
			At:       wave.at,
			Severity: severity,
			Message: fmt.Sprintf("%s does not decide when %s is created: Argo CD creates all the %s hooks at once",
				wave.annotation, hook.Subject(), phase),
			Fix: fix,
		})
	}
	return problems
}
