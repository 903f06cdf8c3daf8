package e2e

import (
	"encoding/json"
	"math"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/lua"
)

var oddObject = map[string]any{
	"kind": "Thing", "int": 1, "int32": int32(2), "int64": int64(math.MaxInt64), "float": 1.5, "huge": 1e300,
	"number": json.Number("7"), "uint": uint(3), "strings": []string{"a"}, "null": nil, "no": false, "text": "é\x00\xff",
	"list": []any{nil, "a", nil, []any{}, map[string]any{"k": "v"}, false}, "empty": map[string]any{},
	"date":   map[string]any{"year": 2020, "month": 1, "day": 2},
	"status": map[string]any{"status": "Degraded", "message": "from the object", "nested": map[string]any{"n": 1.0}},
}

// Each of these becomes a message, through tostring.
var oddExpressions = []string{
	// Libraries.
	"type(string)", "type(math)", "type(io)", "type(debug)", "type(coroutine)", "type(channel)", "type(os)", "type(package)",
	"type(dofile) .. type(loadfile) .. type(load) .. type(loadstring) .. type(print)", "type(table.time)", "type(actionParams)", "os.time(obj.date)",
	"(function() local type, x = function() return type(1) end return type() end)()",
	"type(os.execute) .. type(os.exit)", "('a'):upper()", "('a').len", "string.format('%5.2f %s', 1, 'x')", "math.floor(1.5)",
	"(function() local n = 0 for _ in pairs(_G) do n = n + 1 end return n end)()", "_VERSION",
	"type(require('os').time()) .. type(require('os').execute)", "require('os').date('!%Y-%m-%d %x %w %%', 86400 * 200)",
	"require('os').time({year = 2020, month = 2, day = 3})", "require('os').time({year = '2020', month = 2, day = 3})",
	"os.time({year = '2020', month = 2, day = 3})", "require('os').time(nil)", "require('os').date('*t', 1e9).wday",
	"pcall(require, 'string')", "require('table') == table", "loadstring('return 1 .. 2')()", "select(2, loadstring('('))",
	"(function() local i = 0 return load(function() i = i + 1 return ({'return ', 4})[i] end)() end)()",
	"coroutine.wrap(function() coroutine.yield(obj.status.message .. '!') end)()",
	"('a b'):gsub('%w', {a = 'x'})", "('a b'):gsub('(%w)', function(c) return c == 'a' and c .. c end)", "('ab'):gsub('.', '%0%0')",
	"('x'):rep(3) .. ('x'):rep(-1)", "string.rep()", "string.find(nil)", "table.concat({1, 'a'}, '-')", "table.concat({{}})",
	"(function() for w in ('a b'):gmatch('%w') do return w end end)()", "getmetatable('').__index == string",
	// The object.
	"obj.int .. ' ' .. obj.int32 .. ' ' .. obj.int64 .. ' ' .. obj.float .. ' ' .. obj.huge", "type(obj.number)", "obj.uint", "obj.strings",
	"obj.null", "obj.no", "obj.text", "#obj.list .. obj.list[1] .. obj.list[3].k", "obj.list[4]", "#obj.status", "next(obj.empty)",
	"obj.missing.field", "obj.int.field", "obj.kind.field", "obj[1]", "obj[nil]", "obj.status == obj.status", "getmetatable(obj.status)",
	"rawget(obj.status, 'message')", "next(obj.status.nested)", "table.getn(obj.list)", "pairs(obj.null)", "ipairs(obj.null)",
	"(function() local n = 0 for _ in pairs(obj) do n = n + 1 end return n end)()",
	"(function() obj.kind = nil return obj.kind end)()", "(function() local k = obj.kind obj.kind = nil return obj.kind end)()",
	"(function() obj.status.message = nil for k in pairs(obj.status) do if k == 'message' then return k end end end)()",
	"(function() obj.new = 1 table.insert(obj.empty, 'x') return obj.new .. obj.empty[1] end)()", "(function() obj[nil] = 1 end)()",
	// Operators that the sandbox watches.
	"'a' .. nil", "obj.null .. 'a'", "1 .. 2", "'a' .. (function() end)()", "'a' .. (function() return 'b', 'c' end)()",
	"setmetatable({}, {__concat = function() return 'm' end}) .. 'a'", "({[1 + 1] = 'x'})[2]", "({[1e9] = 'x'})[1e9]",
	"error('text')", "error('text', 0)", "error()", "select(2, pcall(error, 'caught'))", "assert(false, 'why')", "1 < 'a'", "undefined()",
}

var oddScripts = []string{
	"", "return", "return nil", "return {}", "return {1, 2}", "return 'Healthy'", "return 1", "return true", "return false", "return type",
	"return {status = 'Healthy'}", "return {status = 'Missing', message = ''}", "return {status = 'healthy'}", "return {status = ''}",
	"return {message = 'only'}", "return {status = 1}", "return {status = 'Degraded', message = 1}", "return {status = 'Degraded', message = {}}",
	"return {Status = 'Healthy', MESSAGE = 'case'}", "return {status = 'Healthy', Status = 'Degraded'}",
	"return {status = 'Healthy', extra = {1, {a = true}}}", "return {status = 'Healthy', 1}", "return {[1] = 1, [3] = 3}",
	"return {status = 'Healthy', f = type}", "return {status = 'Healthy', n = 0/0}", "return {[true] = 1}",
	"local t = {} return {status = 'Healthy', a = t, b = t}", "local t = {status = 'Healthy'} t.t = t return t",
	"return {status = 'Degraded'}, {status = 'Healthy'}", "return {status = 'Healthy'}, nil", "return {status = 'Healthy', message = '<&>\\255'}",
	"return obj.status", "return obj", "return {status = 'Healthy', message = obj.status.nested}", "return obj.empty", "return ...",
	"return setmetatable({}, {__index = {status = 'Healthy'}})", "hs = {}\nhs.status = 'Suspended'\nreturn hs",
	"return {status = 'Degraded', deletionMessage = 'a'}", "return {status = 'Healthy', DELETIONMESSAGE = 'a'}",
	"return {deletionMessage = 'a'}", "return {status = 'Healthy', deletionMessage = 1}",
	"return {status = 'Healthy', deletionMessage = {}}", "return {status = 'Healthy', Nil = true, ['-'] = true}",
	"return {status = 'Healthy', Result = 1}",
	"return {", "x = = 1", "break", "goto nowhere", "for i = 1, 2 do if i == 1 then goto continue end ::continue:: end return {status = 'Healthy'}",
	"\n\nlocal a = 'x' ..\n  obj.null ..\n  'y'", "local function f() return 1 + f() end f()", "return unpack({}, 1, 1e5)",
	"while true do end", "while true do pcall(function() while true do end end) end",
}

var address = regexp.MustCompile(`0x[0-9a-f]+`)

func assertSameResult(t *testing.T, source string, obj map[string]any, label string) (closedFails bool) {
	for _, openLibs := range []bool{true, false} {
		want, wantErr := argoEval(source, openLibs, obj)
		script, err := lua.Compile(source, lua.Options{OpenLibs: openLibs, Version: linked})
		var got health.Result
		if err != nil {
			got = health.Result{Status: health.Unknown, Message: err.Error()}
		} else {
			got, err = script.Eval(obj)
			assert.Equal(t, got.Status, script.Trace(obj).Result.Status, "traced: %s", label)
		}
		want.Message, got.Message = address.ReplaceAllString(want.Message, "0x"), address.ReplaceAllString(got.Message, "0x")
		assert.Equal(t, want, got, "open libraries: %t: %s", openLibs, label)
		assert.Equal(t, wantErr != nil, err != nil, "open libraries: %t: %s", openLibs, label)
		closedFails = wantErr != nil
	}
	return closedFails
}

func TestSandboxAgreesOnOddScripts(t *testing.T) {
	for _, expression := range oddExpressions {
		assertSameResult(t, "return {status = 'Healthy', message = tostring(("+expression+"))}", oddObject, expression)
	}
	for _, source := range oddScripts {
		assertSameResult(t, source, oddObject, source)
	}
	t.Logf("%d scripts", len(oddExpressions)+len(oddScripts))
}

func TestSandboxAgreesOnArgoCDsOwnChecks(t *testing.T) {
	fixtures, needLibraries := readFixtures(t, corpus(t)), 0
	for _, f := range fixtures {
		if assertSameResult(t, f.script, f.obj, f.path) {
			needLibraries++
		}
	}
	t.Logf("%d fixtures; in Argo CD's VM %d fail with the libraries closed", len(fixtures), needLibraries)
}
