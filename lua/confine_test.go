package lua_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/lua"
)

const (
	// On a slow machine the deadline can come before the memory runs out.
	memoryOrTime = "out of memory|deadline exceeded"
	megabyte     = `local s = ("x"):rep(1e6); `
	// This is charged for nearly all the strings that a script may build, and builds none.
	nearlySpent = `("x"):rep(1e4):gsub("y", ("x"):rep(13300)); `
)

func TestUnrulyScriptsAreContained(t *testing.T) {
	dir := t.TempDir()
	secret, target := filepath.Join(dir, "secret.lua"), filepath.Join(dir, "target")
	require.NoError(t, os.WriteFile(secret, []byte(`return {status = "Healthy"}`), 0o600))

	for source, want := range map[string]string{
		`while true do end`: "deadline exceeded",
		`coroutine.wrap(function() while true do pcall(error) end end)()`: "deadline exceeded",
		`local function f() return 1 + f() end f()`:                       "stack overflow",
		`local t = {} t.t = t return t`:                                   "recursively nested",
		`local t = {} for i = 1, 1e4 do t = {t} end return t`:             "deeper than 100 levels",
		`return {status = "Healthy", message = ("x"):rep(1e7)}`:           "larger than 4 MiB",

		`("x"):rep(1e10)`:                              "out of memory",
		`pcall(string.rep, "x", 1e10)`:                 "out of memory",
		`local t = {} t[6e7] = 1`:                      "out of memory",
		`local t = {[6e7] = 1}`:                        "out of memory",
		`rawset({}, 6e7, 1)`:                           "out of memory",
		`table.insert({}, 6e7, 1)`:                     "out of memory",
		`string.format(("%999999[1]d"):rep(1e4), 1)`:   "out of memory",
		megabyte + `s:gsub(".", s)`:                    "out of memory",
		megabyte + `("x"):rep(1e4):gsub(".", {x = s})`: "out of memory",
		megabyte + `local t = {} for i = 1, 2000 do t[i] = s end table.concat(t)`: "out of memory",
		megabyte + `local t = {} while true do t[#t + 1] = s:upper() end`:         memoryOrTime,
		`local t = {} while true do t = {t, {}, {a = 1}} end`:                     memoryOrTime,

		nearlySpent + `local s = "x" while true do s = s .. s end`:                 "MiB of strings",
		nearlySpent + `loadstring("local s = 'x' while true do s = s .. s end")()`: "MiB of strings",

		fmt.Sprintf(`os.execute("touch %s")`, target):                "os.execute is not allowed",
		fmt.Sprintf(`pcall(io.popen, "touch %s")`, target):           "io.popen is not allowed",
		fmt.Sprintf(`io.open(%q, "w")`, target):                      "io.open is not allowed",
		fmt.Sprintf(`_G["i" .. "o"].lines(%q)`, secret):              "io.lines is not allowed",
		fmt.Sprintf(`os.remove(%q)`, secret):                         "os.remove is not allowed",
		fmt.Sprintf(`return dofile(%q)`, secret):                     "dofile is not allowed",
		fmt.Sprintf(`return loadfile(%q)()`, secret):                 "loadfile is not allowed",
		fmt.Sprintf(`package.path = %q return require("x")`, secret): "module x not found",
		`os.exit(0)`:          "os.exit is not allowed",
		`io.stdout:write("")`: "io.write is not allowed",
		`channel.make(1e10)`:  "channel.make is not allowed",
	} {
		if !strings.Contains(source, "return ") {
			source += ` return {status = "Healthy"}`
		}
		result, err := compile(t, "do end;"+source, lua.Options{OpenLibs: true}).Eval(nil)
		require.Error(t, err, source)
		assert.Equal(t, health.Unknown, result.Status, source)
		assert.Regexp(t, want, result.Message, source)
	}
	assert.NoFileExists(t, target)
	assert.FileExists(t, secret)
}

func TestAHogDoesNotFailItsNeighbor(t *testing.T) {
	hog := compile(t, megabyte+`local t = {} while true do t[#t + 1] = s .. #t end`, lua.Options{OpenLibs: true})
	holder := compile(t, `local s = ("x"):rep(2e5) local t = {} while true do t[#t + 1] = s .. #t end`, lua.Options{OpenLibs: true})
	// It builds a long message, and then outlasts the first looks at the heap.
	neighbor := compile(t, `local m = "" for i = 1, 3000 do m = m .. ("x"):rep(40) end
		local start = os.clock() while os.clock() - start < 0.3 do end
		return {status = "Healthy", message = m}`, lua.Options{OpenLibs: true})

	var running sync.WaitGroup
	for _, script := range []*lua.Script{hog, holder} {
		running.Go(func() {
			_, err := script.Eval(nil)
			assert.Regexp(t, memoryOrTime, err)
		})
	}
	_, err := neighbor.Eval(nil)
	running.Wait()
	if err != nil { // only a very slow machine can fail it
		assert.ErrorContains(t, err, "deadline exceeded")
	}
}

func TestTheEnvironmentIsEmpty(t *testing.T) {
	t.Setenv("TOKEN", "secret")
	result, err := compile(t, `return {status = "Healthy", message = os.getenv("TOKEN")}`, lua.Options{OpenLibs: true}).Eval(nil)
	require.NoError(t, err)
	assert.Empty(t, result.Message)
}

func TestOversizedScriptsAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		strings.Repeat(" ", 1<<20):                      "larger than the limit",
		"return " + strings.Repeat("not ", 50000) + "1": "nested too deeply",
	} {
		_, err := lua.Compile(source, lua.Options{})
		assert.ErrorContains(t, err, want)
	}
}

// The match goes on, using a core, until the tests end.
func TestAScriptStuckInOneCallIsLeftBehind(t *testing.T) {
	_, err := compile(t, `string.find(("a"):rep(60), ("a*"):rep(60) .. "b")`, lua.Options{OpenLibs: true}).Eval(nil)
	assert.ErrorContains(t, err, "deadline exceeded")
}
