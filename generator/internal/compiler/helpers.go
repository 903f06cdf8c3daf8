package compiler

import (
	"maps"
	"slices"
	"strings"
)

// helperSource holds the only runtime that a script can need: for comparing two
// fields, when the type of neither is known.
var helperSource = map[string]string{
	"equal": `local function equal(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, item in pairs(a) do if not equal(item, b[key]) then return false end end
  for key in pairs(b) do if a[key] == nil then return false end end
  return true
end`,
	"less": `-- nil where a and b have no order
local function less(a, b)
  if type(a) ~= type(b) or type(a) == "table" then return nil end
  if type(a) == "boolean" then return b and not a end
  return a < b
end`,
}

func (c *compiler) helper(name string, a, b code) code {
	c.helpers[name] = true
	return atom("%s(%s, %s)", name, a, b)
}

func (c *compiler) helperText() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.helpers)) {
		text.WriteString(helperSource[name] + "\n\n")
	}
	return text.String()
}
