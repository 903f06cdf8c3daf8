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
	l       *glua.LState
	eager   bool
	trace   *tracer
	meta    *glua.LTable
	pending map[*glua.LTable]*pendingMap
}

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
			list.Append(o.child(item, path, strconv.Itoa(i))) // drops nil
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
	}
	return glua.LNil
}

func (o *object) child(value any, parent []string, key string) glua.LValue {
	if o.trace == nil || value == nil {
		return o.convert(value, nil)
	}
	path := append(slices.Clip(parent), key)
	o.trace.read(path)
	return o.convert(value, path)
}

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
	if m := o.pending[table]; m != nil {
		delete(o.pending, table)
		table.Metatable = glua.LNil
		for _, key := range slices.Sorted(maps.Keys(m.fields)) {
			o.load(table, m, key)
		}
	}
}

// maxSettled keeps the search of settled keys short.
const maxSettled = 32

func (o *object) settle(table *glua.LTable, m *pendingMap, key string) {
	if m.settled = append(m.settled, key); len(m.settled) > maxSettled {
		o.complete(table)
	}
}

func index(l *glua.LState) int {
	o, table, value := &current(l).object, l.CheckTable(1), glua.LNil
	if key, ok := l.Get(2).(glua.LString); ok {
		m := o.pending[table]
		if value = o.load(table, m, string(key)); value != glua.LNil {
			o.settle(table, m, string(key))
		}
	}
	l.Push(value)
	return 1
}

func newIndex(l *glua.LState) int {
	o, table := &current(l).object, l.CheckTable(1)
	l.RawSet(table, l.Get(2), l.Get(3))
	if key, ok := l.Get(2).(glua.LString); ok {
		o.settle(table, o.pending[table], string(key))
	}
	return 0
}

func completeArgument(l *glua.LState) {
	if table, ok := l.Get(1).(*glua.LTable); ok {
		current(l).object.complete(table)
	}
}
