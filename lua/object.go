package lua

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	glua "github.com/yuin/gopher-lua"
)

// An object turns an unstructured object into the tables that Argo CD would
// give a script. A script reads little of it, so maps start empty and fill as
// they are indexed. That also tells a trace which fields were read.
type object struct {
	l *glua.LState
	// eager fills every map at once, for a script that could see the difference.
	eager bool
	trace *tracer
	// meta is the metatable of the tables in pending, which fills them.
	meta    *glua.LTable
	pending map[*glua.LTable]*pendingMap
}

// An OrderedMap stands in for a map of an object, whose order is random in Argo CD. A
// script sees the same table, and pairs gives its keys in the order of Keys.
type OrderedMap struct {
	Fields map[string]any
	Keys   []string
}

// A pendingMap is what a table that is not yet full is filled from.
type pendingMap struct {
	fields map[string]any
	path   []string // only when tracing
	// settled keys were loaded or assigned, so a nil there is the script's own.
	settled []string
}

var (
	readField  = &glua.LFunction{IsG: true, GFunction: index}
	writeField = &glua.LFunction{IsG: true, GFunction: newIndex}
)

// open starts an evaluation's object afresh, and returns the script's obj.
func (o *object) open(l *glua.LState, obj map[string]any, eager bool, trace *tracer) glua.LValue {
	*o = object{l: l, eager: eager, trace: trace, meta: l.CreateTable(0, 2), pending: map[*glua.LTable]*pendingMap{}}
	o.meta.RawSetString("__index", readField)
	o.meta.RawSetString("__newindex", writeField)
	return o.convert(obj, nil)
}

func (o *object) convert(value any, path []string) glua.LValue {
	switch v := value.(type) {
	case bool:
		return glua.LBool(v)
	case string:
		return glua.LString(v)
	case json.Number:
		return glua.LString(v)
	case float64:
		return glua.LNumber(v)
	case int:
		return glua.LNumber(v)
	case int32:
		return glua.LNumber(v)
	case int64:
		return glua.LNumber(v)
	case []any:
		list := o.l.CreateTable(len(v), 0)
		for i, item := range v {
			// Append drops a null, so later items move up, as they do in Argo CD.
			list.Append(o.child(item, path, strconv.Itoa(i)))
		}
		return list
	case map[string]any:
		table := o.l.CreateTable(0, min(len(v), 4))
		table.Metatable = o.meta
		o.pending[table] = &pendingMap{fields: v, path: path}
		if o.eager {
			o.complete(table)
		}
		return table
	case OrderedMap:
		table := o.l.CreateTable(0, len(v.Keys))
		for _, key := range v.Keys {
			table.RawSetString(key, o.child(v.Fields[key], path, key))
		}
		return table
	}
	return glua.LNil
}

// child converts a field or an item, and tells the trace that it was read.
func (o *object) child(value any, parent []string, key string) glua.LValue {
	if o.trace == nil || value == nil {
		return o.convert(value, nil)
	}
	path := append(slices.Clip(parent), key)
	o.trace.read(path)
	return o.convert(value, path)
}

// load copies one field into its table, unless the script has had it before.
func (o *object) load(table *glua.LTable, m *pendingMap, key string) glua.LValue {
	field, ok := m.fields[key]
	if !ok || slices.Contains(m.settled, key) {
		return glua.LNil
	}
	value := o.child(field, m.path, key)
	table.RawSetString(key, value)
	return value
}

// complete loads the rest of a map, for code that bypasses metatables. Keys are
// sorted where Argo CD's order is random, so that results repeat.
func (o *object) complete(table *glua.LTable) {
	m, ok := o.pending[table]
	if !ok {
		return
	}
	delete(o.pending, table)
	table.Metatable = glua.LNil
	for _, key := range slices.Sorted(maps.Keys(m.fields)) {
		o.load(table, m, key)
	}
}

// maxSettled keeps the search of settled keys short.
const maxSettled = 32

func (o *object) settle(table *glua.LTable, m *pendingMap, key string) {
	m.settled = append(m.settled, key)
	if len(m.settled) > maxSettled {
		o.complete(table)
	}
}

// index is the __index of a pending map.
func index(l *glua.LState) int {
	o := &current(l).object
	table := l.CheckTable(1)
	value := glua.LNil
	if key, ok := l.Get(2).(glua.LString); ok {
		m := o.pending[table]
		value = o.load(table, m, string(key))
		if value != glua.LNil {
			o.settle(table, m, string(key))
		} else if o.trace != nil && m.fields[string(key)] == nil {
			o.trace.miss(m.path, string(key))
		}
	}
	l.Push(value)
	return 1
}

// newIndex is the __newindex of a pending map.
func newIndex(l *glua.LState) int {
	o := &current(l).object
	table := l.CheckTable(1)
	l.RawSet(table, l.Get(2), l.Get(3))
	if key, ok := l.Get(2).(glua.LString); ok {
		o.settle(table, o.pending[table], string(key))
	}
	return 0
}

// completeArgument runs before a library function that reads a table raw.
func completeArgument(l *glua.LState) {
	if table, ok := l.Get(1).(*glua.LTable); ok {
		current(l).object.complete(table)
	}
}
