package lua_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/lua"
)

func TestErrorsHaveAKindAndASummary(t *testing.T) {
	withTracebacks, err := argocd.ParseVersion("3.0")
	require.NoError(t, err)

	for _, tt := range []struct {
		source  string
		kind    error
		line    int
		summary string
	}{
		{"\nx = = 1", lua.ErrSyntax, 2, "syntax error near '='"},
		{"if x then\n\n", lua.ErrSyntax, 1, "syntax error at the end of the script; an end, a bracket or a quote is missing"},
		{"\nbreak", lua.ErrSyntax, 2, "compile error near line(2) <string>: no loop to break"},
		{"\nreturn obj.a.b", lua.ErrWrongType, 2, "attempt to index a non-table object(nil) with key 'b'"},
		{"return obj.a.deadline", lua.ErrWrongType, 1, "attempt to index a non-table object(nil) with key 'deadline'"},
		{"while true do end", lua.ErrDeadline, 1, "context deadline exceeded"},
		{"local function f() return 1 + f() end f()", lua.ErrMemory, 1, "stack overflow"},
		{"local t = {} t[6e7] = 1", lua.ErrMemory, 1, "the script ran out of memory: a list grew past 1048576 entries"},
		{"dofile('x')", lua.ErrForbidden, 1, "dofile is not allowed: a script cannot use files, commands or the process"},
		{"error('that is not allowed')", nil, 1, "that is not allowed"},
		{"return 1", nil, 0, "expect table output from Lua script, not number"},
	} {
		t.Run(tt.source, func(t *testing.T) {
			t.Parallel()
			for _, version := range []argocd.Version{{}, withTracebacks} {
				script, err := lua.Compile(tt.source, lua.Options{Version: version})
				if err == nil {
					_, err = script.Eval(map[string]any{})
				}
				var failure *lua.Error
				require.ErrorAs(t, err, &failure)
				assert.Equal(t, tt.kind, failure.Unwrap())
				assert.Equal(t, tt.line, failure.Line)
				assert.Equal(t, tt.summary, failure.Summary)
			}
		})
	}
}

func TestOnlyALimitThatArgoCDLacksIsOurOwn(t *testing.T) {
	for source, want := range map[string]bool{
		"local t = {} t[6e7] = 1":                                   true,
		"local t = {} for i = 1, 200 do t = {t} end return {a = t}": true,
		"local function f() return 1 + f() end f()":                 false,
		"error('the script ran out of memory')":                     false,
	} {
		script, err := lua.Compile(source, lua.Options{})
		require.NoError(t, err)
		_, err = script.Eval(map[string]any{})
		require.Error(t, err, source)
		assert.Equal(t, want, errors.Is(err, lua.ErrOwnLimit), source)
	}
}
