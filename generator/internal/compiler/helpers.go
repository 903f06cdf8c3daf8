package compiler

// A helper is a piece of Lua that a script defines if it needs it. In all of them,
// nil stands for a CEL error. Each returns a value on every path, since a call
// that returns nothing would be a missing argument.
type helper struct {
	name, source string
	needs        []*helper
	// result is what to call a local that holds what it returns.
	result string

	// takesAnything is set if no argument can make it raise an error.
	takesAnything bool
	// mayFail is set if it can return nil although its arguments are right.
	mayFail bool
	// strict is set if it returns nil or false when its first argument is nil.
	strict bool
	// isCheap is set if a call reads better than a local that holds its result.
	isCheap       bool
	needsOpenLibs bool
}

// The helpers for reading an object.
var (
	tblHelper = &helper{name: "tbl", takesAnything: true, source: `
local function tbl(v) return type(v) == "table" and v or {} end`}

	strHelper = &helper{name: "str", result: "message", takesAnything: true, strict: true, isCheap: true, source: `
local function str(v) return type(v) == "string" and v ~= "" and v or nil end`}

	lacksHelper = &helper{
		name: "lacks", needs: []*helper{tblHelper},
		takesAnything: true, strict: true, isCheap: true,
		source: `
local function lacks(v, key) return v ~= nil and tbl(v)[1] == nil and tbl(v)[key] == nil end`,
	}

	conditionsHelper = &helper{name: "conditions", needs: []*helper{tblHelper}, source: `
local conditions = {}
for _, c in ipairs(tbl(tbl(obj.status).conditions)) do
  if type(tbl(c).type) == "string" then conditions[c.type] = conditions[c.type] or c end
end`}
)

// The helpers for reading a missing field as zero.
var (
	orZeroHelper = &helper{name: "orZero", takesAnything: true, isCheap: true, source: `
local function orZero(v, like)
  if v ~= nil then return v elseif type(like) == "boolean" then return false end
  return type(like) == "string" and "" or type(like) == "table" and {} or 0
end`}

	placeholderHelper = &helper{name: "placeholder", source: `
local placeholder = {}`}

	orPlaceholderHelper = &helper{name: "orPlaceholder", needs: []*helper{placeholderHelper}, takesAnything: true, source: `
local function orPlaceholder(v) return v == nil and placeholder or v end`}

	presentHelper = &helper{name: "present", needs: []*helper{placeholderHelper}, takesAnything: true, strict: true, source: `
local function present(v)
  if v == placeholder then return nil end
  return v
end`}
)

// The helpers for logic and comparisons.
var (
	truthHelper = &helper{name: "truth", result: "answer", takesAnything: true, source: `
local function truth(yes, no)
  if yes then return true elseif no then return false end
  return nil
end`}

	chooseHelper = &helper{name: "choose", result: "choice", takesAnything: true, source: `
local function choose(first, a, second, b)
  if first then return a elseif second then return b end
  return nil
end`}

	orValueHelper = &helper{name: "orValue", takesAnything: true, source: `
local function orValue(v, isMissing, default)
  if isMissing then return default end
  return v
end`}

	equalHelper = &helper{name: "equal", result: "same", takesAnything: true, isCheap: true, source: `
local function equal(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, item in pairs(a) do if not equal(item, b[key]) then return false end end
  for key in pairs(b) do if a[key] == nil then return false end end
  return true
end`}

	lessHelper = &helper{name: "less", result: "isLess", takesAnything: true, strict: true, isCheap: true, source: `
local function less(a, b)
  if a == nil or type(a) ~= type(b) or type(a) == "table" then return nil end
  if type(a) == "boolean" then return b and not a end
  return a < b
end`}
)

// The helpers for lists and maps. CEL ranges over a list's items, and a map's keys.
var (
	anyHelper = &helper{
		name: "any", result: "found", needs: []*helper{tblHelper},
		takesAnything: true, strict: true,
		source: `
local function any(items, test)
  for key, item in pairs(tbl(items)) do
    if test(type(key) == "string" and key or item) then return true end
  end
  return false
end`,
	}

	allHelper = &helper{name: "all", result: "holdsForAll", takesAnything: true, strict: true, source: `
local function all(items, test)
  if type(items) ~= "table" then return false end
  for key, item in pairs(items) do
    if not test(type(key) == "string" and key or item) then return false end
  end
  return true
end`}

	hasConditionHelper = &helper{
		name: "hasCondition", result: "found", needs: []*helper{tblHelper},
		takesAnything: true,
		source: `
local function hasCondition(list, name, is) -- nil if a missing field leaves that open
  if type(list) ~= "table" then return nil end
  local has = false
  for i, item in pairs(list) do
    local c = tbl(type(i) == "number" and item)
    if c.type == name and c.status == is then return true end
    if (c.type == nil or c.type == name) and (c.status == nil or c.status == is) then has = nil end
  end
  return has
end`,
	}

	// An empty table from the object is a map, so an empty list must be this one.
	emptyListHelper = &helper{name: "emptyList", source: `
local emptyList = {}`}

	isListHelper = &helper{
		name: "isList", needs: []*helper{tblHelper, emptyListHelper},
		takesAnything: true, strict: true, isCheap: true,
		source: `
local function isList(v) return v == emptyList or tbl(v)[1] ~= nil end`,
	}

	isSequenceHelper = &helper{name: "isSequence", takesAnything: true, strict: true, isCheap: true, source: `
local function isSequence(v) return type(v) == "table" and (v[1] ~= nil or next(v) == nil) end`}

	// The keys are sorted, so that a message does not change from run to run.
	itemsHelper = &helper{name: "itemsOf", source: `
local function itemsOf(v)
  if v[1] ~= nil then return v end
  local keys = {}
  for key in pairs(v) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end`}

	filterHelper = &helper{
		name: "filter", result: "kept", needs: []*helper{emptyListHelper, itemsHelper},
		takesAnything: true, strict: true,
		source: `
local function filter(items, test)
  if type(items) ~= "table" then return nil end
  local kept = {}
  for _, item in ipairs(itemsOf(items)) do
    local keep = test(item)
    if keep == nil then return nil elseif keep then kept[#kept + 1] = item end
  end
  return #kept > 0 and kept or emptyList
end`,
	}

	mapHelper = &helper{
		name: "map", result: "mapped", needs: []*helper{emptyListHelper, itemsHelper},
		takesAnything: true, strict: true,
		source: `
local function map(items, f)
  if type(items) ~= "table" then return nil end
  local results = {}
  for i, item in ipairs(itemsOf(items)) do
    results[i] = f(item)
    if results[i] == nil then return nil end
  end
  return #results > 0 and results or emptyList
end`,
	}

	// These two are filter and map where an item that cannot be read is passed over.
	keepHelper = &helper{
		name: "keep", result: "kept", needs: []*helper{emptyListHelper, itemsHelper},
		takesAnything: true, strict: true,
		source: `
local function keep(items, test)
  if type(items) ~= "table" then return nil end
  local kept = {}
  for _, item in ipairs(itemsOf(items)) do
    if test(item) then kept[#kept + 1] = item end
  end
  return #kept > 0 and kept or emptyList
end`,
	}

	collectHelper = &helper{
		name: "collect", result: "mapped", needs: []*helper{emptyListHelper, itemsHelper},
		takesAnything: true, strict: true,
		source: `
local function collect(items, f)
  if type(items) ~= "table" then return nil end
  local results = {}
  for _, item in ipairs(itemsOf(items)) do
    local result = f(item)
    if result ~= nil then results[#results + 1] = result end
  end
  return #results > 0 and results or emptyList
end`,
	}

	concatHelper = &helper{name: "concat", result: "both", needs: []*helper{emptyListHelper}, source: `
local function concat(a, b)
  if #b == 0 and b ~= emptyList then return a end
  local both = {}
  for _, list in ipairs({a, b}) do
    for _, item in ipairs(list) do both[#both + 1] = item end
  end
  return #both > 0 and both or emptyList
end`}

	joinHelper = &helper{name: "join", result: "joined", mayFail: true, source: `
local function join(list, separator) -- in parts, since table.concat overflows on a long list
  for _, item in ipairs(list) do if type(item) ~= "string" then return nil end end
  local parts = {}
  for i = 1, #list, 100 do parts[#parts + 1] = table.concat(list, separator, i, i + 99) end
  return #parts > 1 and join(parts, separator) or parts[1] or ""
end`}

	sizeHelper = &helper{name: "size", result: "count", takesAnything: true, strict: true, source: `
local function size(v)
  if type(v) ~= "table" then return type(v) == "string" and #v or nil end
  local count = 0
  for _ in pairs(v) do count = count + 1 end
  return count
end`}
)

// The helpers for numbers.
var (
	isIntHelper = &helper{name: "isInt", takesAnything: true, strict: true, isCheap: true, source: `
local function isInt(v) return type(v) == "number" and v % 1 == 0 and v * v < 2 ^ 126 end`}

	addHelper = &helper{
		name: "add", result: "sum", needs: []*helper{isSequenceHelper, concatHelper},
		takesAnything: true, strict: true,
		source: `
local function add(a, b)
  if type(a) == "number" and type(b) == "number" then return a + b end
  if type(a) == "string" and type(b) == "string" then return a .. b end
  return isSequence(a) and isSequence(b) and concat(a, b) or nil
end`,
	}

	// Lua's % takes the sign of the divisor, and CEL's that of the dividend.
	remainderHelper = &helper{name: "remainder", source: `
local function remainder(a, b)
  if b < 0 then b = -b end
  return a < 0 and -(-a % b) or a % b
end`}

	quotientHelper = &helper{name: "quotient", needs: []*helper{remainderHelper}, source: `
local function quotient(a, b) return (a - remainder(a, b)) / b end`}

	// Tonumber also takes spaces and fractions. The first comparison rules out a
	// space at the start, and the added ".0" one at the end and a fraction.
	toIntHelper = &helper{name: "int", result: "whole", takesAnything: true, strict: true, source: `
local function int(v)
  if type(v) == "string" then return v >= "+" and tonumber(v .. ".0") and tonumber(v, 10) or nil end
  if type(v) ~= "number" or not (v * v < 2 ^ 126) then return nil end
  return v < 0 and v + -v % 1 or v - v % 1
end`}

	toDoubleHelper = &helper{name: "double", result: "number", takesAnything: true, strict: true, source: `
local function double(v)
  if type(v) ~= "string" then return type(v) == "number" and v or nil end
  return v >= "+" and tonumber(v .. "0", 10) and tonumber(v, 10) or nil
end`}

	textHelper = &helper{name: "text", takesAnything: true, strict: true, source: `
local function text(v) return v ~= nil and type(v) ~= "table" and tostring(v) or nil end`}

	// CEL writes a whole double from a million up as 1e+06, and Lua does so only
	// where it fits no integer.
	doubleTextHelper = &helper{name: "doubleText", needs: []*helper{isIntHelper}, source: `
local function doubleText(v)
  if not isInt(v) or v * v < 1e12 then return tostring(v) end
  local exponent = 6
  while (v < 0 and -v or v) >= 10 ^ (exponent + 1) do exponent = exponent + 1 end
  return tostring(v / 10 ^ exponent) .. (exponent < 10 and "e+0" or "e+") .. exponent
end`}
)

// The helpers for strings.
var (
	// No UTF-8 text holds the byte 255, so this needs no library.
	startsWithHelper = &helper{name: "startsWith", source: `
local function startsWith(s, prefix) return s >= prefix and s < prefix .. "\255" end`}

	endsWithHelper = &helper{name: "endsWith", needsOpenLibs: true, source: `
local function endsWith(s, suffix) return suffix == "" or string.sub(s, -#suffix) == suffix end`}

	containsHelper = &helper{name: "contains", needsOpenLibs: true, source: `
local function contains(s, part) return string.find(s, part, 1, true) ~= nil end`}

	lowerASCIIHelper = &helper{name: "lowerAscii", needsOpenLibs: true, source: `
local function lowerAscii(s) return (string.gsub(s, "[A-Z]", string.lower)) end`}

	// An empty separator splits after each character, which may be several bytes.
	splitHelper = &helper{
		name: "split", result: "parts", needs: []*helper{emptyListHelper},
		needsOpenLibs: true,
		source: `
local function split(s, separator)
  local parts, from = {}, 1
  if separator == "" then
    for character in string.gmatch(s, ".[\128-\191]*") do parts[#parts + 1] = character end
    return #parts > 0 and parts or emptyList
  end
  repeat
    local at = string.find(s, separator, from, true)
    parts[#parts + 1] = string.sub(s, from, at and at - 1 or #s)
    from = at and at + #separator
  until not at
  return parts
end`,
	}

	// The patterns are Unicode's white space, in UTF-8.
	trimHelper = &helper{name: "trim", needsOpenLibs: true, source: `
local function trim(s)
  local spaces = {
    "[\t-\r ]+", "\194[\133\160]", "\225\154\128", "\226\128[\128-\138\168\169\175]",
    "\226\129\159", "\227\128\128",
  }
  repeat
    local before = s
    for _, space in ipairs(spaces) do
      s = string.gsub(s, "^" .. space, "")
      s = string.gsub(s, space .. "$", "")
    end
  until s == before
  return s
end`}

	parseIntHelper = &helper{name: "parseInt", needsOpenLibs: true, source: `
local function parseInt(s) return string.match(s, "^[+-]?%d+$") and tonumber(s, 10) end`}

	lengthHelper = &helper{
		name: "length", result: "count", needs: []*helper{sizeHelper},
		takesAnything: true, strict: true, needsOpenLibs: true,
		source: `
local function length(v)
  return size(type(v) == "string" and string.gsub(v, "[\128-\191]", "") or v)
end`,
	}
)
