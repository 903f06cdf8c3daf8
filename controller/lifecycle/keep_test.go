package lifecycle_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/hookhealth/hookhealth/controller/lifecycle" //nolint:revive // the table reads better
	"github.com/hookhealth/hookhealth/internal/argocd"
)

func TestWorthKeeping(t *testing.T) {
	var (
		forced     = Object{Force: true}
		recreated  = Object{Force: true, Replace: true}
		serverSide = Application{ServerSideApply: true, Diff: ImpliedServerSideDiff}
	)
	for name, c := range map[string]struct {
		job        Object
		app        Application
		version    string
		globalDiff bool
		keep       bool
		why, fix   string
	}{
		"plain":      {why: `it lacks Force=true, its Application does not self-heal, and it is not annotated hookhealth.io/keep: "true"`, fix: "add Force=true to"},
		"forced":     {job: forced, keep: true, why: "let Argo CD replace it"},
		"self-heals": {app: Application{SelfHeals: true, Diff: ServerSideDiff}, keep: true, why: "self-heals"},
		"annotated":  {job: Object{WantsKeeping: true}, keep: true, why: "hookhealth.io/keep"},

		"forced, 2.10.9":  {job: forced, version: "2.10.9", why: "2.10.9 does not know", fix: "hookhealth.io/keep"},
		"forced, 2.10.10": {job: forced, version: "2.10.10", keep: true},
		"forced, 2.11.0":  {job: forced, version: "2.11.0"},
		"forced, 2.11.1":  {job: forced, version: "2.11.1", keep: true},

		"replaced, though it self-heals": {app: Application{SelfHeals: true, Replace: true}, why: "Replace=true without Force=true", fix: "add Force=true to"},
		"replaced, 2.9":                  {job: recreated, version: "2.9", fix: "sync without Replace=true"},

		"server-side, forced":              {job: forced, app: serverSide, version: "3.5", fix: "add Force=true,Replace=true to"},
		"its own server-side, forced":      {job: Object{Force: true, ServerSideApply: true}, fix: "add Force=true,Replace=true to"},
		"server-side, recreated":           {job: recreated, app: serverSide, version: "3.5", keep: true},
		"server-side, recreated, 3.6":      {job: recreated, app: serverSide, why: "server-side diff", fix: "hookhealth.io/keep"},
		"server-side, recreated, own diff": {job: recreated, app: Application{ServerSideApply: true, Diff: ClientSideDiff}, keep: true},

		"server-side diff":              {job: forced, app: Application{Diff: ServerSideDiff}, why: "server-side diff"},
		"server-side diff for all":      {job: forced, globalDiff: true, why: "server-side diff"},
		"server-side diff for the rest": {job: forced, app: Application{Diff: ClientSideDiff}, globalDiff: true, keep: true},
	} {
		version, err := argocd.ParseVersion(cmp.Or(c.version, "3.6"))
		require.NoError(t, err)
		got := WorthKeeping(c.job, c.app, Policy{Version: version, ServerSideDiff: c.globalDiff})
		assert.Equal(t, c.keep, got.Keep, name)
		assert.Contains(t, got.Why, c.why, name)
		assert.Contains(t, got.Fix, c.fix, name)
		assert.Equal(t, c.keep, got.Fix == "", name)
	}
}

func TestAdviceToKeepAJobNamesItsPrice(t *testing.T) {
	fix := func(app Application) string { return WorthKeeping(Object{}, app, Policy{}).Fix }

	assert.Contains(t, fix(Application{ServerSideApply: true}), "runs at every sync")
	assert.Contains(t, fix(Application{Replace: true}), "runs at every sync")
	assert.NotContains(t, fix(Application{}), "every sync")
	assert.Contains(t, fix(Application{Diff: ServerSideDiff}), "once for each kept Job")
}
