package lua

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	glua "github.com/yuin/gopher-lua"
	luajson "layeh.com/gopher-json"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// InvalidStatus is the message that Argo CD gives, with the status Unknown, in
// place of a result whose status is absent or misspelt.
const InvalidStatus = "Lua returned an invalid health status"

const (
	maxResultDepth = 100
	maxResultBytes = 4 << 20
	// valueOverhead is roughly what JSON adds to each value.
	valueOverhead = 8
)

var errResultTooLarge = fmt.Errorf("the result is larger than %d MiB, or deeper than %d levels",
	maxResultBytes>>20, maxResultDepth)

func unknown(message string) health.Result {
	return health.Result{Status: health.Unknown, Message: message}
}

// answer reads a script's last return value. Argo CD encodes it as JSON and
// decodes that, so the same is done here to get the same oddities.
func (e *evaluation) answer(value glua.LValue, version argocd.Version) (health.Result, error) {
	if value == glua.LNil && version.Has(argocd.LenientResults) {
		return health.Result{Nil: version.Has(argocd.NilFallsThrough)}, nil
	}
	if value.Type() != glua.LTTable {
		return health.Result{}, fmt.Errorf("expect table output from Lua script, not %s", value.Type())
	}
	if result, ok := plainResult(value.(*glua.LTable)); ok {
		return result, nil
	}
	if e.measure(value, 0, map[*glua.LTable]bool{}) > maxResultBytes {
		return health.Result{}, errResultTooLarge
	}
	encoded, err := luajson.Encode(value)
	if err != nil {
		return health.Result{}, err
	}
	return decodeAnswer(encoded, version)
}

func decodeAnswer(encoded []byte, version argocd.Version) (health.Result, error) {
	// A version that does not know deletionMessage does not mind what type it has.
	var answer struct {
		health.Result
		DeletionMessage string `json:"deletionMessage"`
	}
	var into any = &answer.Result
	if version.Has(argocd.DeletionMessages) {
		into = &answer
	}

	err := json.Unmarshal(encoded, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case mistyped && version.Has(argocd.LenientResults):
		return health.Result{}, nil
	case err != nil:
		return health.Result{}, err
	case !answer.Status.Valid():
		return unknown(InvalidStatus), nil
	}
	return health.Result{Status: answer.Status, Message: answer.Message, DeletionMessage: answer.DeletionMessage}, nil
}

// plainResult reads the usual result, which JSON would leave as it is.
func plainResult(table *glua.LTable) (result health.Result, ok bool) {
	ok = table.Metatable == glua.LNil
	table.ForEach(func(key, value glua.LValue) {
		text, isString := value.(glua.LString)
		switch {
		case isString && key == glua.LString("status"):
			result.Status = health.Status(text)
		case isString && key == glua.LString("message"):
			result.Message = string(text)
		default:
			ok = false
		}
	})
	if !ok || !result.Status.Valid() {
		return result, false
	}
	return result, len(result.Message) < maxResultBytes && utf8.ValidString(result.Message)
}

// measure returns a value's rough size, and completes any part of the object
// that is in it. It leaves cycles for the encoder to report.
func (e *evaluation) measure(value glua.LValue, depth int, seen map[*glua.LTable]bool) int {
	table, ok := value.(*glua.LTable)
	if !ok || seen[table] {
		return valueOverhead + len(glua.LVAsString(value))
	}
	if depth > maxResultDepth {
		return maxResultBytes + 1
	}
	seen[table] = true
	e.object.complete(table)
	size := valueOverhead
	table.ForEach(func(key, field glua.LValue) {
		if size <= maxResultBytes {
			size += len(glua.LVAsString(key)) + e.measure(field, depth+1, seen)
		}
	})
	return size
}
