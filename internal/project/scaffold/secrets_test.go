package scaffold_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/project/scaffold"
	"github.com/hookhealth/hookhealth/lua"
)

func adopt(t *testing.T, script, object string) scaffold.Adoption {
	t.Helper()
	in, err := scaffold.Read(kube.Stream("in", strings.NewReader("apiVersion: a.com/v1\nkind: Queue\n"+object)), "a.com/Queue")
	require.NoError(t, err)
	adoption, err := scaffold.Adopt("a.com/Queue", argocdcm.ScriptInFile("a.com/Queue", "a.lua", script, lua.Options{}), in.Objects)
	require.NoError(t, err)
	return adoption
}

func TestWhatAFixtureKeeps(t *testing.T) {
	const healthy = `return {status = "Healthy"}`
	for name, c := range map[string]struct{ script, object, want string }{
		"its shape, numbers and names": {
			script: healthy,
			object: `spec: {size: 3, tls: true, cpu: 500m, empty: "", none: null, user: me, ports: [{name: http, host: a.b}]}`,
			want:   `spec: {size: 3, tls: true, cpu: 500m, empty: "", none: null, user: REDACTED-2, ports: [{name: http, host: REDACTED-1}]}`,
		},
		"its part in a sync": {
			script: healthy,
			object: `metadata: {name: a, finalizers: [a.com/b], annotations: {argocd.argoproj.io/hook: PreSync, team: shop}}`,
			want:   `metadata: {name: a, finalizers: [a.com/b], annotations: {argocd.argoproj.io/hook: PreSync, team: REDACTED-1}}`,
		},
		"its state": {
			script: healthy,
			object: `status: {state: UP_2, step: NotReady, ready: 2/3, since: "2026-01-02T03:04:05Z", key: x9Yz, env: [{value: plain}]}`,
			want:   `status: {state: UP_2, step: NotReady, ready: 2/3, since: "2026-01-02T03:04:05Z", key: REDACTED-2, env: [{value: REDACTED-1}]}`,
		},
		"its messages, without credentials": {
			script: healthy,
			object: "spec: {password: plain, pinToken: 1234}\nstatus: {message: 'plain fails at redis://a:b@c', token: plain}",
			want:   "spec: {password: REDACTED, pinToken: 0}\nstatus: {message: 'REDACTED fails at redis://REDACTED@c', token: REDACTED}",
		},
		"its messages, without the values that it lost": {
			script: healthy,
			object: "spec: {args: [x9Yz8w7V, failed]}\nstatus: {message: 'x9Yz8w7V failed'}",
			want:   "spec: {args: [REDACTED-1, REDACTED-2]}\nstatus: {message: 'REDACTED failed'}",
		},
		"which strings are equal": {
			script: healthy,
			object: "spec: {revision: ab12}\nstatus: {current: ab12, next: cd34}",
			want:   "spec: {revision: REDACTED-1}\nstatus: {current: REDACTED-1, next: REDACTED-2}",
		},
		"what the check reads": {
			script: `if obj.spec.mode == "off" then return {} end return {status = "Healthy", message = obj.spec.url}`,
			object: `spec: {mode: fast, other: slow, url: "redis://a:b@c"}`,
			want:   `spec: {mode: fast, other: REDACTED-1, url: "redis://REDACTED@c"}`,
		},
		"only what a loop was looking for": {
			script: `for _, v in pairs(obj.metadata.annotations) do if v == "paused" then return {status = "Suspended"} end end`,
			object: `metadata: {annotations: {a: plain, b: paused}}`,
			want:   `metadata: {annotations: {a: REDACTED-1, b: paused}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			adoption := adopt(t, c.script, c.object)
			assert.YAMLEq(t, "apiVersion: a.com/v1\nkind: Queue\n"+c.want, string(adoption.Files[0].Content))
			assert.Empty(t, adoption.Notes)
		})
	}
}

func TestACredentialGoesEvenIfTheCheckReadsIt(t *testing.T) {
	const script = `return {status = obj.spec.password == "changeme" and "Degraded" or "Healthy"}`
	adoption := adopt(t, script, "metadata: {name: a}\nspec: {password: changeme}")
	assert.NotContains(t, string(adoption.Files[0].Content), "changeme")
	assert.Equal(t, []string{"the script reads a credential of a, which no fixture keeps; without it, Degraded becomes Healthy"}, adoption.Notes)
}
