package change_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/plan/change"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// templates has the manifests that a case names by one word.
var templates = map[string]string{
	"map":     "apiVersion: v1, kind: ConfigMap",
	"secret":  "apiVersion: v1, kind: Secret",
	"retyped": "apiVersion: v1, kind: Secret, type: example.com/other",
	"claim":   "apiVersion: v1, kind: PersistentVolumeClaim",
	"user":    "apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}}",
	"binding": "apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {name: a}",
	"spelt":   "apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {name: a, apiGroup: rbac.authorization.k8s.io}",
}

// stateOf reads objects such as "map a hook:Sync; secret b": a template, a name, and Argo CD's annotations.
func stateOf(t *testing.T, app *argocd.Application, objects string) change.State {
	state := change.State{Application: app, FollowsCheckout: true}
	for object := range strings.SplitSeq(objects, ";") {
		words := strings.Fields(object)
		var annotations []string
		for _, word := range words[2:] {
			name, value, _ := strings.Cut(word, ":")
			annotations = append(annotations, fmt.Sprintf("argocd.argoproj.io/%s: %q", name, value))
		}
		text := fmt.Sprintf("{%s, metadata: {name: %s, annotations: {%s}}}", templates[words[0]], words[1], strings.Join(annotations, ", "))
		file, err := yamlfile.Parse("all.yaml", []byte(text))
		require.NoError(t, err)
		content, err := kube.ContentOf(file.Roots()[0])
		require.NoError(t, err)
		o := content.Objects[0]
		m := change.Manifest{Object: order.Describe(argocd.Version{}, o), Fields: o.Node.Exact().(map[string]any)}
		state.Manifests = append(state.Manifests, m)
	}
	return state
}

// The e2e tests hold cases like these against a real Argo CD.
func TestWhatASyncDoes(t *testing.T) {
	const forced = "sync-options:Force=true,Replace=true"
	for name, c := range map[string]struct {
		before, after string
		keeps         bool
		end           change.End
		does          string
	}{
		"a roleRef without its apiGroup": {before: "binding b", after: "binding b; map m", does: "creates m; recreates b"},
		"a roleRef with its apiGroup":    {before: "spelt b", after: "spelt b; map m", does: "creates m"},
		"a forced hook": {
			before: "map h hook:Sync hook-delete-policy:HookFailed " + forced,
			after:  "map m; map h hook:Sync hook-delete-policy:HookFailed " + forced,
			does:   "runs h; creates m",
		},
		"a forced claim is waited for in its turn": {
			before: "user u; claim data " + forced, after: "user u; claim data " + forced + "; map m; spelt b", end: change.Hangs, does: "creates m",
		},
		"a field is dropped": {before: "retyped s", after: "secret s", end: change.Fails},
		"a field is dropped by another kind of apply": {
			before: "retyped s", after: "secret s sync-options:ServerSideApply=true", does: "updates s",
		},

		"prunes move up": {
			before: "map a; map b sync-wave:2; secret s sync-wave:1", after: "retyped s sync-wave:1", end: change.Fails, does: "prunes b, a",
		},
		"a spared object keeps prunes down": {
			before: "map a; map b sync-wave:2 sync-options:Prune=false; secret s sync-wave:1", after: "retyped s sync-wave:1", end: change.Fails,
		},

		"to a Sync hook before its prune":     {before: "map h", after: "map m; map h hook:Sync sync-wave:-1", does: "runs h; creates m"},
		"to a Sync hook after its prune":      {before: "map h", after: "map m; map h hook:Sync sync-wave:1", does: "creates m; prunes h"},
		"to a Sync hook with a skipped prune": {before: "map h", after: "map m; map h hook:Sync", keeps: true, does: "creates m; prunes h"},
		"to a Sync hook after a skipped prune": {
			before: "map h", after: "map m; map h hook:Sync sync-wave:1", keeps: true, does: "creates m; leaves h",
		},
		"to a PostSync hook, with an edit that would be refused": {
			before: "secret h", after: "map m; retyped h hook:PostSync hook-delete-policy:HookFailed", does: "runs h; creates m; prunes h",
		},
		"to a PostSync hook that is not reached": {
			before: "map h; secret s", after: "map h hook:PostSync; retyped s", end: change.Fails, does: "prunes h",
		},
		"to a SyncFail hook":                  {before: "map h", after: "map m; map h hook:SyncFail", does: "creates m; prunes h"},
		"to a SyncFail hook, without pruning": {before: "map h", after: "map m; map h hook:SyncFail", keeps: true, does: "creates m; leaves h"},
		"to a SyncFail hook, before its prune": {
			before: "map h; secret s", after: "map h hook:SyncFail hook-delete-policy:HookSucceeded; retyped s sync-wave:-1",
			end: change.Fails, does: "updates h",
		},
		"to a hook that goes on success": {
			before: "map h", after: "map m; map h hook:PreSync hook-delete-policy:HookSucceeded", does: "creates m; updates h; prunes h",
		},
		"to a hook that goes on failure": {
			before: "map h; secret s", after: "map h hook:PreSync hook-delete-policy:HookFailed; retyped s",
			end: change.Fails, does: "updates h; prunes h",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := planOf(t, !c.keeps, c.before, c.after)
			require.Equal(t, change.Syncs, p.Start)
			assert.Equal(t, cmp.Or(c.end, change.Succeeds), p.End)
			does := p.Effect().Detail
			if p.End != change.Succeeds {
				does, _, _ = strings.Cut(p.HalfDone(), "it never gets to")
				does = strings.TrimSuffix(strings.TrimPrefix(does, "before it stops, it "), "; ")
			}
			assert.Equal(t, c.does, strings.NewReplacer("ConfigMap/", "", "Secret/", "", "RoleBinding/", "", " and", ",").Replace(does))
		})
	}
}

func TestTheDiffSeesADroppedFieldOnlyAfterItsOwnKindOfApply(t *testing.T) {
	for option, want := range map[string]change.Start{
		"Validate=false": change.Syncs, "Replace=true": change.InSync, "ServerSideApply=true": change.InSync,
	} {
		object := "map m sync-options:" + option
		assert.Equal(t, want, planOf(t, true, object+" sync-wave:1", object).Start, option)
	}
}

func TestAClaimThatBecomesASyncFailHookGoesOnlyOnFailure(t *testing.T) {
	const before = "claim data; secret s"
	assert.Equal(t, change.OnRequest, planOf(t, false, before, "claim data hook:SyncFail; secret s; map m").Objects[0].Deleted)
	assert.Equal(t, change.Surely, planOf(t, false, before, "claim data hook:SyncFail; retyped s").Objects[0].Deleted)
}

func planOf(t *testing.T, prunes bool, before, after string) *change.Plan {
	policy := map[string]any{"automated": map[string]any{"prune": prunes}}
	app, err := argocd.ReadApplication(map[string]any{"spec": map[string]any{"syncPolicy": policy}})
	require.NoError(t, err)
	world := change.World{Scope: func(health.GroupKind) (bool, bool) { return false, true }, MayBeRevert: func(string) bool { return false }}
	return world.Sync(stateOf(t, app, before), stateOf(t, app, after))
}
