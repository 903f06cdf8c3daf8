package script

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var ignoresStatusRule = rule.Rule[*program]{
	ID:       "ignores-status",
	Severity: finding.Warning,
	Check:    checkIgnoresStatus,
	Doc: "A script replaces one of Argo CD's checks in Go and never reads the status, so an ordinary object of " +
		"that kind is Progressing for ever.",
}

func checkIgnoresStatus(p *program) []rule.Problem {
	mayMoveOn := func(t trial) bool { return t.onEmpty.result.Status != health.Progressing }
	if !argocd.HasGoCheck(p.GroupKind) || slices.ContainsFunc(p.trials, mayMoveOn) {
		return nil
	}
	// The object may have been passed on under any name.
	namesStatus := func(path []string) bool { return path[len(path)-1] == "status" && !p.variables.tables[path[0]] }
	first := p.trials[0].onEmpty
	readsStatus := slices.ContainsFunc(first.reads, func(path []string) bool { return path[0] == "status" })
	if readsStatus || slices.ContainsFunc(newProbe(p).fields, namesStatus) {
		return nil
	}

	fix := `have the script answer from obj.status; or remove it, and from 2.14 exempt an object with ` +
		`the annotation argocd.argoproj.io/ignore-healthcheck: "true"`
	if nilGoesToGoCheck(p.Script) {
		fix = "return nil here, which leaves the answer to Argo CD's check; or " + fix
	}
	return []rule.Problem{{
		At: p.atLine(first.lastLine),
		Message: p.sayf("nothing reads the status, and Argo CD's own check no longer runs, " +
			"so an object that gets here is Progressing for ever"),
		Fix: fix,
	}}
}
