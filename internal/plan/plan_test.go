package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/testutil/kubetest"
)

func job(line int, hook, policy, options string) *order.Object {
	annotations := map[string]string{
		argocd.HookAnnotation: hook, argocd.DeletePolicyAnnotation: policy, argocd.SyncOptionsAnnotation: options,
	}
	o := order.Describe(argocd.Version{}, kubetest.Object(kube.ID{Kind: "batch/Job", Name: "seed"}, annotations))
	o.Pos.Line = line
	return o
}

func input(objects ...*order.Object) (argocd.Instance, *argocd.Application, []*order.Object) {
	return argocd.Instance{}, &argocd.Application{}, objects
}

func TestWhenAHookIsDeleted(t *testing.T) {
	for _, c := range []struct{ hook, policy, options, want string }{
		{"PreSync", "", "", "before it runs again"},
		{"PreSync", "HookFailed,BeforeHookCreation", "", "when the sync fails, or before it runs again"},
		{"Sync", "HookFailed,HookSucceeded", "", "when the sync ends"},
		{"SyncFail", "HookSucceeded", "", "when a later sync succeeds"},
		{"PreDelete", "HookFailed", "", "with wave 0"},
		{"PreDelete", "HookSucceeded", "Delete=false", "at the end, if every PreDelete hook succeeded"},
		{"PostDelete", "", "", "by nobody"},
		{"PostDelete", "HookFailed", "", "only if a PostDelete hook fails"},
		{"PostDelete", "HookFailed,HookSucceeded", "", "at the end"},
	} {
		m, explain := job(1, c.hook, c.policy, c.options), plan.Sync
		if m.Delete() {
			explain = plan.Deletion
		}
		assert.Equal(t, c.want, explain(input(m)).Steps[0].Entries[0].Deleted, "%+v", c)
	}
}

func TestAHookThatIsStillThereDoesNotRunAgain(t *testing.T) {
	notes := func(p plan.Plan, step int) []string { return p.Steps[step].Entries[0].Notes }
	kept := plan.Sync(input(job(1, "PreSync,PostSync", "HookSucceeded", "")))
	assert.Empty(t, notes(kept, 0))
	assert.Equal(t, []string{"is still there from PreSync, so it does not run again"}, notes(kept, 1))
	assert.Empty(t, notes(plan.Sync(input(job(1, "PreSync,PostSync", "", ""))), 1))

	assert.Len(t, notes(plan.Deletion(input(job(1, "PreSync,PreDelete", "", ""))), 0), 1)
	assert.Empty(t, notes(plan.Deletion(input(job(1, "PreSync,PreDelete", "HookSucceeded", ""))), 0))
}

func TestEachFindingIsShownOnceWithItsManifest(t *testing.T) {
	at := func(file string, line int) finding.Finding {
		return finding.Finding{File: file, Line: line, Object: "Job//seed"}
	}
	findings := []finding.Finding{at("app.yaml", 9), at("app.yaml", 10), at("other.yaml", 10)}
	p := plan.Sync(input(job(1, "Sync", "", ""), job(10, "PreSync,PostSync", "", "")))
	p.Show(findings)
	assert.Equal(t, findings[:1], p.Untouched[0].Findings)
	assert.Equal(t, findings[1:2], p.Steps[0].Entries[0].Findings)
	assert.Empty(t, p.Steps[1].Entries[0].Findings)
	assert.Equal(t, findings[2:], p.Elsewhere)
	assert.Equal(t, findings, p.Findings)
}

func TestAPostDeleteHookHasItsFindingsWhereItRuns(t *testing.T) {
	findings := []finding.Finding{{File: "app.yaml", Line: 1, Object: "Job//seed"}}
	p := plan.Deletion(input(job(1, "PostSync,PostDelete", "", "")))
	p.Show(findings)
	assert.Empty(t, p.Steps[0].Entries[0].Findings)
	assert.Equal(t, argocd.PostDelete, p.Steps[1].Phase)
	assert.Equal(t, findings, p.Steps[1].Entries[0].Findings)
}
