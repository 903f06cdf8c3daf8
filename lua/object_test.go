package lua_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/lua"
)

func TestWhatAScriptSees(t *testing.T) {
	obj := map[string]any{"spec": map[string]any{"b": int64(2), "a": 1.5, "c": true}}
	for _, tt := range []struct{ name, source, want string }{
		{"every key, in order", `for k in pairs(obj.spec) do m = m .. k end`, "abc"},
		{"numbers of any type", `m = m .. obj.spec.a + obj.spec.b`, "3.5"},
		{"a removed field stays away", `obj.spec.b = nil for k in pairs(obj.spec) do m = m .. k end`, "ac"},
		{"no metatable", `m = type(getmetatable(obj.spec)) .. rawget(obj.spec, "b")`, "nil2"},
		{"the safe os", `local os = require("os") m = os.date("!%Y", 0) .. type(os.time()) .. type(os.exit)`, "1970numbernil"},
		{"loaded code", `local parts = {"'loaded'", "return "} m = load(function() return table.remove(parts) end)()`, "loaded"},
		{"loaded code that is broken", `m = type(loadstring("x = ="))`, "nil"},
	} {
		script := compile(t, `local m = "" `+tt.source+` return {status = "Healthy", message = m}`, lua.Options{})
		result, err := script.Eval(obj)
		require.NoError(t, err, tt.name)
		assert.Equal(t, tt.want, result.Message, tt.name)
	}
}

func TestAnOrderedMapKeepsItsOrder(t *testing.T) {
	script := compile(t, `
		local text = obj.chosen.b -- A key that is read first does not come first.
		for key in pairs(obj.chosen) do text = text .. key end
		for key in pairs(obj.other) do text = text .. key end
		return {status = "Healthy", message = text}`, lua.Options{})
	fields := map[string]any{"a": "", "b": "", "c": "", "d": nil}
	chosen := lua.OrderedMap{Fields: fields, Keys: []string{"c", "d", "a", "b"}}
	result, err := script.Eval(map[string]any{"chosen": chosen, "other": fields})
	require.NoError(t, err)
	assert.Equal(t, "cab"+"abc", result.Message)
}
