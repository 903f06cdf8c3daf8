package argocdcm_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

func someScripts(t *testing.T) *argocdcm.Scripts {
	t.Helper()
	scripts, err := parseScripts(configMap + `  resource.customizations: |
    a.io/*:
      health.lua.useOpenLibs: true
      health.lua: |
        local status = "Healthy"
        return {status = status}
    "*.io/Db":
      health.lua: return {}
    Secret:
      actions: none
  resource.customizations.health.a.io_Own: |
    -- It fails on the next line.
    return obj.status.phase
`)
	require.NoError(t, err)
	return scripts
}

func TestScriptsKnowWhereTheyAreWritten(t *testing.T) {
	type place struct {
		origin, whole, firstLine string
		openLibs                 bool
	}
	var got []place
	for _, s := range someScripts(t).All() {
		got = append(got, place{s.Origin, s.Pos(0).String(), s.Pos(1).String(), s.Options.OpenLibs})
	}
	assert.Equal(t, []place{
		{"resource.customizations[*.io/Db]", "f.yaml:11:7", "f.yaml:11:19", false},
		{"resource.customizations[a.io/*]", "f.yaml:7:7", "f.yaml:8:9", true},
		{"resource.customizations.health.a.io_Own", "f.yaml:14:3", "f.yaml:15:5", false},
	}, got)

	generated, err := argocdcm.LoadScripts(nil, argocd.Customizations{"Pod": {Health: "x"}}, lua.Options{})
	require.NoError(t, err)
	assert.Equal(t, yamlfile.Pos{Line: 2}, generated.All()[0].Pos(2))
	assert.Equal(t, "health.lua:2", argocdcm.ScriptInFile("Pod", "health.lua", "", lua.Options{}).Pos(2).String())
}

func TestLookupPrefersAKindsOwnScript(t *testing.T) {
	scripts := someScripts(t)
	for gk, want := range map[health.GroupKind][]health.GroupKind{
		"a.io/Own": {"a.io/Own"}, "a.io/Other": {"a.io/*"}, "a.io/Db": {"*.io/Db", "a.io/*"}, "Secret": nil,
	} {
		var got []health.GroupKind
		for _, s := range scripts.Lookup(gk) {
			got = append(got, s.GroupKind)
		}
		assert.Equal(t, want, got, gk)
	}
	assert.Empty(t, argocdcm.Overlap(scripts.Lookup("a.io/Own")))
	assert.Equal(t, "*.io/Db, a.io/* all match, and Argo CD picks among them at random",
		argocdcm.Overlap(scripts.Lookup("a.io/Db")))
}

func TestAFailureLeadsToItsLineInTheFile(t *testing.T) {
	script := someScripts(t).Lookup("a.io/Own")[0]
	_, err := script.Eval(map[string]any{})
	assert.Equal(t, "f.yaml:16:5", script.Pos(argocdcm.FailureOf(err).Line).String())
	assert.Equal(t, "attempt to index a non-table object(nil) with key 'phase'", argocdcm.FailureOf(err).Summary)
	assert.Equal(t, err, script.Trace(map[string]any{}).Err)

	other := errors.New("not a script's failure")
	assert.Zero(t, argocdcm.FailureOf(other).Line)
	assert.Equal(t, other.Error(), argocdcm.FailureOf(other).Summary)
}

func TestASyntaxErrorIsAFailureLikeAnyOther(t *testing.T) {
	script := argocdcm.ScriptInFile("Pod", "health.lua", "x = = 1", lua.Options{})
	_, want := script.Compiled()
	require.ErrorIs(t, want, lua.ErrSyntax)

	result, err := script.Eval(nil)
	assert.Equal(t, want, err)
	assert.Equal(t, health.Result{Status: health.Unknown, Message: want.Error()}, result)
	assert.Equal(t, lua.Trace{Result: result, Err: err}, script.Trace(nil))
}

func TestNeedsOpenLibs(t *testing.T) {
	for source, want := range map[string]bool{
		`return {status = string.sub("Healthy", 1)}`:  true,
		`return {status = ("Healthy"):sub(1)}`:        true,
		`local n = math.floor(1) return obj.status.a`: true,
		`return obj.status.a`:                         false,
		`error("my own")`:                             false,
		`return {status = "Healthy"}`:                 false,
	} {
		obj := map[string]any{}
		script := argocdcm.ScriptInFile("Pod", "health.lua", source, lua.Options{})
		_, err := script.Eval(obj)
		assert.Equal(t, want, script.NeedsOpenLibs(obj, err), source)
		assert.False(t, script.WithOpenLibs().NeedsOpenLibs(obj, err), source)
	}
}

func TestLoadingStopsAtEachStep(t *testing.T) {
	for text, want := range map[string]string{
		"a: [":      "invalid YAML",
		"kind: Pod": "no argocd-cm here",
		configMap + "  resource.customizations: '['": "Argo CD would reject every customization",
	} {
		_, err := parseScripts(text)
		assert.ErrorContains(t, err, want)
	}
}

func parseScripts(text string) (*argocdcm.Scripts, error) {
	file, err := yamlfile.Parse("f.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return argocdcm.LoadScripts([]*yamlfile.File{file}, nil, lua.Options{})
}
