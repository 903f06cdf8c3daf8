package e2e

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// plannedChange is an Application in the JSON of plan.
type plannedChange struct {
	Name, Outcome, Verdict, Detail     string
	Syncs                              bool
	Hooks, Pruned, Undone, DeletesData []string
	Steps                              []struct {
		Phase   string
		Objects []struct{ Object, Action, Deleted string }
	}
}

// plan asks hookhealth about the working tree. It warns of lost data even where a sync stops first, so that is only at risk.
func (tr *trial) plan(live inventory) (planned course, atRisk []string) {
	ran := hookhealthIn(tr.app.Repo, "plan", "--base=main", "--offline", "--argocd-version="+tr.argo.Version.Full(), "-o", "json")
	var answer struct{ Applications []plannedChange }
	require.NoError(tr, json.Unmarshal([]byte(ran.stdout), &answer), ran.String())

	planned.Start = inSync
	for _, app := range answer.Applications {
		tr.Logf("%s %s: %s", app.Name, app.Verdict, app.Detail)
		if app.Name != tr.app.Name {
			planned.Child = when(strings.HasPrefix(app.Verdict, "is deleted") && !strings.Contains(app.Verdict, "once"), app.Outcome)
			planned.Deleted = append(planned.Deleted, shortNames(app.Pruned)...)
			continue
		}
		planned.Start = app.start()
		if planned.Start != byItself && planned.Start != byHand {
			continue
		}
		planned.End, planned.Hooks = app.Outcome, shortNames(app.Hooks)
		if planned.Start == byHand {
			planned.Hooks, planned.Deleted = app.doneWith("run"), append(planned.Deleted, app.doneWith("prune")...)
		}
		planned.Deleted = slices.Concat(planned.Deleted, shortNames(app.Pruned), app.doneWith("recreate"), planned.Hooks)
		if atRisk = shortNames(app.DeletesData); app.Outcome == succeeds {
			planned.Deleted = append(planned.Deleted, atRisk...)
		}
		if planned.Start == byHand {
			atRisk = append(atRisk, app.cleared()...)
		}
	}
	// A hook that runs takes the place of its namesake, if it has one.
	planned.Deleted = slices.DeleteFunc(planned.Deleted, func(id string) bool {
		return slices.Contains(planned.Hooks, id) && live[id] == nil
	})
	return planned, atRisk
}

func (app plannedChange) start() string {
	if app.Syncs {
		return byItself
	}
	for _, start := range []string{byHand, cannotSync, onlyPrunes, wouldEmpty} {
		if strings.HasPrefix(app.Verdict, start) || strings.HasPrefix(app.Detail, start) {
			return start
		}
	}
	return inSync
}

// doneWith returns the objects of an action that the sync gets to.
func (app plannedChange) doneWith(action string) []string {
	var names []string
	for _, step := range app.Steps {
		for _, o := range step.Objects {
			if o.Action == action && !slices.Contains(app.Undone, o.Object) && (step.Phase != "SyncFail" || app.Outcome == fails) {
				names = append(names, o.Object)
			}
		}
	}
	return shortNames(names)
}

// cleared returns the hooks whose policy deletes them when the sync is over. For a sync by hand, no list has those.
func (app plannedChange) cleared() []string {
	var names []string
	for _, step := range app.Steps {
		for _, o := range step.Objects {
			if strings.HasPrefix(o.Deleted, "when") {
				names = append(names, o.Object)
			}
		}
	}
	return shortNames(names)
}

func shortNames(names []string) (short []string) {
	for _, name := range names {
		parts := strings.Split(name, "/")
		short = append(short, parts[0]+"/"+parts[len(parts)-1])
	}
	return short
}
