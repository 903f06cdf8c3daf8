package lua

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	glua "github.com/yuin/gopher-lua"
	luajson "layeh.com/gopher-json"

	"github.com/hookhealth/hookhealth/health"
)

// InvalidStatus is the message that Argo CD gives, with the status Unknown, in
// place of a result whose status is absent or misspelt.
const InvalidStatus = "Lua returned an invalid health status"

const (
	maxResultDepth = 100
	maxResultBytes = 4 << 20
)

// result reads a script's last return value. Argo CD passes it through JSON,
// and every oddity of that road shows in the result.
func (e *evaluation) result(value glua.LValue, lenient bool) (health.Result, error) {
	if value == glua.LNil && lenient {
		return health.Result{}, nil
	}
	if value.Type() != glua.LTTable {
		return health.Result{}, fmt.Errorf("expect table output from Lua script, not %s", value.Type())
	}
	if result, ok := plainResult(value.(*glua.LTable)); ok {
		return result, nil
	}
	if e.measure(value, 0, map[*glua.LTable]bool{}) > maxResultBytes {
		return health.Result{}, fmt.Errorf("the result is larger than %d MiB, or deeper than %d levels", maxResultBytes>>20, maxResultDepth)
	}
	encoded, err := luajson.Encode(value)
	if err != nil {
		return health.Result{}, err
	}
	var result health.Result
	if err := json.Unmarshal(encoded, &result); err != nil {
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped && lenient {
			return health.Result{}, nil
		}
		return health.Result{}, err
	}
	if !result.Status.Valid() {
		return health.Result{Status: health.Unknown, Message: InvalidStatus}, nil
	}
	return result, nil
}

// plainResult reads the usual result, which JSON would leave as it is.
func plainResult(table *glua.LTable) (result health.Result, ok bool) {
	ok = table.Metatable == glua.LNil
	table.ForEach(func(key, value glua.LValue) {
		switch text, isString := value.(glua.LString); {
		case isString && key == glua.LString("status"):
			result.Status = health.Status(text)
		case isString && key == glua.LString("message"):
			result.Message = string(text)
		default:
			ok = false
		}
	})
	return result, ok && result.Status.Valid() && len(result.Message) < maxResultBytes && utf8.ValidString(result.Message)
}

// measure returns a value's rough size, and completes any part of the object
// that is in it. It leaves cycles for the encoder to report.
func (e *evaluation) measure(value glua.LValue, depth int, seen map[*glua.LTable]bool) int {
	table, ok := value.(*glua.LTable)
	if !ok || seen[table] {
		return 8 + len(glua.LVAsString(value))
	}
	if depth > maxResultDepth {
		return maxResultBytes + 1
	}
	seen[table] = true
	e.object.complete(table)
	size := 8
	table.ForEach(func(key, field glua.LValue) {
		if size <= maxResultBytes {
			size += len(glua.LVAsString(key)) + e.measure(field, depth+1, seen)
		}
	})
	return size
}
