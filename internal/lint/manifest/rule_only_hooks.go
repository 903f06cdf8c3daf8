package manifest

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var onlyHooksRule = rule.Rule[Application]{
	ID:       "only-hooks",
	Severity: finding.Warning,
	If:       func(app Application) bool { return app.IsAlone && !app.IsRoot },
	Check:    checkOnlyHooks,
	Doc: "An Application holds nothing but hooks. Argo CD does not compare those, so it is always Synced, and auto-sync never runs " +
		"them.",
}

func checkOnlyHooks(app Application) []rule.Problem {
	isHook := func(o Summary) bool { return o.hookAt != nil && o.IsSynced() }
	hook := slices.IndexFunc(app.Objects, isHook)
	isCompared := func(o Summary) bool { return !o.IsHook }
	if hook < 0 || slices.ContainsFunc(app.Objects, isCompared) || app.Owner != nil && !app.Owner.IsAutomated() {
		return nil
	}
	o := app.Objects[hook]
	if job := slices.IndexFunc(app.Objects, func(o Summary) bool { return isHook(o) && runsToResult(o.Kind) }); job >= 0 {
		o = app.Objects[job]
	}
	problem := rule.Problem{
		At:      *o.hookAt,
		Message: "holds only hooks, which Argo CD does not compare, so it is always Synced and auto-sync never runs " + o.Subject(),
		Fix:     "add an ordinary object that changes whenever the hooks are to run, such as a ConfigMap with the version",
	}
	if app.Owner == nil {
		problem.Severity, problem.Message = finding.Note, "if this is a whole Application, it "+problem.Message
	} else {
		problem.Message = fmt.Sprintf("Application/%s %s", app.Owner.Name, problem.Message)
	}
	return []rule.Problem{problem}
}
