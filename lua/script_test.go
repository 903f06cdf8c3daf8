package lua_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/lua"
)

// The e2e module compares the sandbox with Argo CD's own, script by script.

func Example() {
	script, err := lua.Compile(`return {status = "Healthy", message = obj.metadata.name}`, lua.Options{})
	if err != nil {
		panic(err)
	}
	result, _ := script.Eval(map[string]any{"metadata": map[string]any{"name": "db"}})
	fmt.Println(result)
	_, err = script.Eval(map[string]any{})
	fmt.Println(err)
	// Output:
	// Healthy "db"
	// <string>:1: attempt to index a non-table object(nil) with key 'name'
}

func compile(t *testing.T, source string, options lua.Options) *lua.Script {
	t.Helper()
	script, err := lua.Compile(source, options)
	require.NoError(t, err)
	return script
}

func TestNoStateIsCarried(t *testing.T) {
	for _, place := range []string{"mark", "obj.mark", "obj.status.mark", "table.mark", "string.mark", "('').__index.mark", "math.mark", "_G.mark", "package.loaded.mark"} {
		script := compile(t, fmt.Sprintf(`local before = %[1]s; %[1]s = 1; return {status = before and "Degraded" or "Healthy"}`, place), lua.Options{OpenLibs: true})
		obj := map[string]any{"status": map[string]any{}}
		for range 2 {
			result, err := script.Eval(obj)
			require.NoError(t, err, place)
			assert.Equal(t, health.Healthy, result.Status, place)
		}
		assert.Equal(t, map[string]any{"status": map[string]any{}}, obj)
	}
}

func TestOpenLibrariesDoNotLinger(t *testing.T) {
	const source = `return {status = ("Healthy"):sub(1)}`
	_, err := compile(t, source, lua.Options{OpenLibs: true}).Eval(nil)
	require.NoError(t, err)
	_, err = compile(t, source, lua.Options{}).Eval(nil)
	require.ErrorContains(t, err, "attempt to index")
}

func TestVersionsDiffer(t *testing.T) {
	eval := func(version, source string) (health.Result, error) {
		v, err := argocd.ParseVersion(version)
		require.NoError(t, err)
		return compile(t, source, lua.Options{Version: v}).Eval(nil)
	}
	for _, source := range []string{"return", "return {}", "return {1}", "return {status = 'Degraded', message = 1}"} {
		result, err := eval("2.11", source)
		require.Error(t, err, source)
		assert.Equal(t, health.Unknown, result.Status, source)
		result, err = eval("2.12", source)
		require.NoError(t, err, source)
		assert.Zero(t, result, source)
	}
	for version, want := range map[string]string{"3.0": "nil", "3.1": "table"} {
		result, _ := eval(version, "return {status = 'Healthy', message = type(actionParams)}")
		assert.Equal(t, want, result.Message)
	}
	_, err := eval("3.0", "error('x')")
	require.ErrorContains(t, err, "stack traceback")
	_, err = eval("3.1", "error('x')")
	require.EqualError(t, err, "<string>:1: x")
}

func TestErrorsHaveTheirLine(t *testing.T) {
	var failure *lua.Error
	_, err := lua.Compile("\nx = = 1", lua.Options{})
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, 2, failure.Line)

	_, err = compile(t, "\n\nreturn obj.a.b", lua.Options{}).Eval(nil)
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, 3, failure.Line)
}

func TestTrace(t *testing.T) {
	script := compile(t, `print("phase", obj.status.phase)
if obj.status.list[1].ok then
  return {status = "Healthy"}
end
return {status = "Degraded"}`, lua.Options{})
	trace := script.Trace(map[string]any{
		"unread": 1,
		"status": map[string]any{"phase": "Up", "unread": 1, "list": []any{nil, map[string]any{"ok": true, "unread": 1}}},
	})
	assert.Equal(t, lua.Trace{
		Result: health.Result{Status: health.Healthy}, Lines: []int{1, 2, 3}, LastLine: 3, Statements: 3, Printed: "phase\tUp\n",
		Reads: [][]string{{"status"}, {"status", "phase"}, {"status", "list"}, {"status", "list", "1"}, {"status", "list", "1", "ok"}},
	}, trace)
	assert.Equal(t, []int{1, 2, 3, 5}, script.Lines())
}

func TestAnswersByVersion(t *testing.T) {
	degraded := health.Result{Status: health.Degraded}
	invalid := health.Result{Status: health.Unknown, Message: lua.InvalidStatus}
	for source, want := range map[string]struct{ on35, on36 health.Result }{
		"return nil":                     {on36: health.Result{Nil: true}},
		"":                               {on36: health.Result{Nil: true}},
		"return {}":                      {},
		"return {status = 1}":            {},
		"return {deletionMessage = 'a'}": {invalid, invalid},
		"return {status = 'Degraded', deletionMessage = 1}": {on35: degraded},
		"return {status = 'Degraded', deletionMessage = 'a'}": {
			degraded, health.Result{Status: health.Degraded, DeletionMessage: "a"},
		},
	} {
		for text, answer := range map[string]health.Result{"3.5": want.on35, "3.6": want.on36} {
			version, err := argocd.ParseVersion(text)
			require.NoError(t, err)
			got, err := compile(t, source, lua.Options{Version: version}).Eval(nil)
			require.NoError(t, err)
			assert.Equal(t, answer, got, "%s on %s", source, text)
		}
	}
}
