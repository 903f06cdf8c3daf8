package eval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/lua"
)

func object(t *testing.T, text string) kube.Object {
	t.Helper()
	outcomes := slices.Collect(kube.Map(kube.Stream("f.yaml", strings.NewReader(text)).Files, func(o kube.Object) kube.Object { return o }))
	require.NoError(t, outcomes[0].Err)
	return outcomes[0].Results[0]
}

func stock(t *testing.T) eval.Evaluator {
	t.Helper()
	e, err := eval.New(lua.Options{}, nil, nil, nil)
	require.NoError(t, err)
	return e
}

// withData returns an Argo CD whose argocd-cm has one key.
func withData(t *testing.T, version, name, value string) eval.Evaluator {
	t.Helper()
	v, err := argocd.ParseVersion(version)
	require.NoError(t, err)
	return withConfig(t, v, fmt.Sprintf("{kind: ConfigMap, data: {%q: %q}}", name, value))
}

func TestWhatCountsAsAChange(t *testing.T) {
	const (
		none    = ""
		healthy = `return {status = "Healthy"}`
		waiting = `return {status = "Progressing"}`
		broken  = `error("broken")`
	)
	for _, c := range []struct {
		version, before, after, hook string
		changed                      bool
		consequences                 []string
	}{
		{"3.6", none, none, "", false, nil},
		{"3.6", healthy, `return {status = "Healthy", message = "new"}`, "", false, nil},
		{"3.6", broken, `error("in another way")`, "", false, nil},
		{"3.6", none, "return nil", "", false, nil},
		{"3.6", none, healthy, "", true, nil},
		{"3.6", none, healthy, "PostDelete", true, nil},
		{"2.11", none, healthy, "PostDelete", true, []string{"a delete hook that waited now counts as done"}},
		{"3.6", none, "return {}", "", true, []string{"a wave that passed now waits"}},
		{"3.6", none, "return {}", "PreSync", true, nil},
		{"3.6", healthy, waiting, "Skip", true, nil},
		{"3.6", healthy, waiting, "Misspelt", true, nil},
		{"3.2", healthy, waiting, "PreDelete", true, nil},
		{"3.3.4", healthy, waiting, "Sync,PostDelete", true, []string{"a delete hook that counted as done now waits"}},
		{"3.6", broken, healthy, "Sync", true, []string{"a sync hook that failed now passes"}},
		{"3.6", healthy, "local function f() return 1 + f() end return f()", "", true, []string{"a wave that passed now waits"}},
		{"3.6", waiting, `return {status = "Degraded"}`, "PostSync,PreDelete", true, []string{
			"a sync hook that waited now fails", "a delete hook that waited now runs again",
		}},
	} {
		obj := object(t, "{apiVersion: v1, kind: Queue}")
		if c.hook != "" {
			obj = object(t, fmt.Sprintf("{apiVersion: v1, kind: Queue, metadata: {annotations: {%s: %q}}}", argocd.HookAnnotation, c.hook))
		}
		comparer := eval.Comparer{
			Before: withData(t, c.version, key+"Queue", c.before),
			After:  withData(t, c.version, key+"Queue", c.after),
		}
		got := comparer.Object(obj)
		assert.True(t, got.Answered(), c)
		assert.Equal(t, c.changed, got.Changed(), c)
		assert.Equal(t, c.consequences, got.Consequences, c)
	}
}

func TestAHookThatOnlyOneVersionRunsIsSaidNeverToHaveRun(t *testing.T) {
	comparer := eval.Comparer{
		Before: withData(t, "3.2", key+"Queue", ""),
		After:  withData(t, "3.3", key+"Queue", `return {status = "Progressing"}`),
	}
	obj := object(t, "{apiVersion: v1, kind: Queue, metadata: {annotations: {argocd.argoproj.io/hook: PreDelete}}}")
	assert.Equal(t, []string{"a delete hook that never ran now waits"}, comparer.Object(obj).Consequences)
}

func TestWhatIsNotKnownIsNeverUnchanged(t *testing.T) {
	stock := stock(t)
	rivals := withData(t, "3.6", argocd.BlobKey, `{"a.com/*": {health.lua: "return {}"}, "*.com/*": {health.lua: "return nil"}}`)
	prying := withData(t, "3.6", key+"Queue", `dofile("absent.lua")`)
	greedy := withData(t, "3.6", key+"Queue", `local t = {} t[2e6] = 1 return {status = "Healthy"}`)
	halfKnown := withData(t, "3.6", argocd.BlobKey, `{"*.com/*": {health.lua: "return {}"}, "a.com/*": {health.lua: "dofile('x')"}}`)
	const terminating = "{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {deletionTimestamp: now}}"
	for text, e := range map[string]eval.Evaluator{
		terminating: stock,
		"{apiVersion: cert-manager.io/v1, kind: Certificate}":              stock,
		"{apiVersion: apps/v1, kind: Deployment, spec: {replicas: three}}": stock,
		"{apiVersion: a.com/v1, kind: Queue}":                              rivals,
		"{apiVersion: v1, kind: Queue}":                                    prying,
		"{apiVersion: v2, kind: Queue}":                                    greedy,
		"{apiVersion: a.com/v2, kind: Queue}":                              halfKnown,
	} {
		var summary eval.Summary
		summary.Add(eval.Comparer{Before: e, After: e}.Object(object(t, text)))
		assert.Equal(t, 1, summary.Unanswered, text)
		assert.Equal(t, 1, summary.Total(), text)
		require.Len(t, summary.Gaps(), 1, text)
		assert.Equal(t, eval.BothSides, summary.Gaps()[0].Side, text)
	}
}

func TestWildcardsThatAgreeAreAnAnswer(t *testing.T) {
	assert.Equal(t, "Healthy", evaluator(t).Answer(object(t, "{apiVersion: a.com/v1, kind: Any}").Unstructured()).Label())
}

func TestTheGoChecksSeeTheGivenTime(t *testing.T) {
	obj := object(t, `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, status: {conditions: [
  {type: ScalingActive, status: "False", reason: FailedGetResourceMetric, lastTransitionTime: "2026-01-01T00:00:00Z"}]}}`)
	e := stock(t)
	e.Now = time.Date(2026, 1, 1, 0, 0, 30, 0, time.UTC)
	assert.Equal(t, "Progressing", e.Answer(obj.Unstructured()).Label())
	e.Now = e.Now.Add(time.Hour)
	assert.Equal(t, "Degraded", e.Answer(obj.Unstructured()).Label())
}

func TestASummaryKeepsAFewExamplesAndPutsSyncsFirst(t *testing.T) {
	comparer := eval.Comparer{Before: stock(t), After: evaluator(t)}
	var summary eval.Summary
	for range 100 {
		summary.Add(comparer.Object(object(t, "{apiVersion: v1, kind: Queue, status: {phase: Healthy}}")))
	}
	summary.Add(comparer.Object(object(t, "{apiVersion: v1, kind: Queue, status: {phase: Degraded}}")))

	groups := summary.Changes()
	require.Len(t, groups, 2)
	assert.Equal(t, eval.Change{GroupKind: "Queue", Before: "no health", After: "Degraded"}, groups[0].Change)
	assert.Equal(t, 100, groups[1].Count)
	assert.Len(t, groups[1].Examples, 3)
}
