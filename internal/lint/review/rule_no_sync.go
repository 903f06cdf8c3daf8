package review

import (
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var noSyncRule = rule.Rule[Application]{
	ID:       "no-sync",
	Severity: finding.Warning,
	Check:    checkNoSync,
	Doc: "Auto-sync declines an Application that is OutOfSync. Every manifest is gone and `allowEmpty` is off, " +
		"or only settings such as the destination have changed, and the revision is the one that it synced last.",
}

func checkNoSync(a Application) []rule.Problem {
	var data []string
	for _, o := range a.Objects {
		if o.Deleted != change.Never && o.Data.Loss != "" {
			data = append(data, o.Name())
		}
	}
	cost := ""
	if data != nil {
		cost = "; that deletes " + suggest.Some(data, 3) + ", data and all"
	}
	switch a.Start {
	case change.WouldEmpty:
		return problem(a.At, a.Subject+" has no ordinary object left, and without allowEmpty auto-sync deletes nothing and reports a SyncError",
			"if it is to be empty, sync it by hand with pruning, or set syncPolicy.automated.allowEmpty"+cost)
	case change.SameRevision:
		return problem(a.At, a.Subject+" has the sources and revisions of its last sync, so without selfHeal it stays OutOfSync",
			"sync it by hand"+cost)
	default:
		return nil
	}
}
