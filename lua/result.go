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

// An Answer is all that Argo CD reads of what a script returns. Before 3.6 that is
// only the Result.
type Answer struct {
	health.Result
	// DeletionMessage, unless it is empty, makes the status count for a terminating
	// object, and is then shown in place of the message.
	DeletionMessage string `json:"deletionMessage,omitempty"`
	// Nil is set if the script returned nil and so left the object to Argo CD's Go
	// check, if its kind has one. The other fields are then empty.
	Nil bool `json:"-"`
}

// String returns the result, with the deletionMessage if there is one.
func (a Answer) String() string {
	switch {
	case a.Nil:
		return "nil"
	case a.DeletionMessage != "":
		return fmt.Sprintf("%s, deletionMessage %q", a.Result, a.DeletionMessage)
	}
	return a.Result.String()
}

func unknown(message string) Answer {
	return Answer{Result: health.Result{Status: health.Unknown, Message: message}}
}

// answer reads a script's last return value. Argo CD encodes it as JSON and
// decodes that, so the same is done here to get the same oddities.
func (e *evaluation) answer(value glua.LValue, version argocd.Version) (Answer, error) {
	if value == glua.LNil && version.Has(argocd.LenientResults) {
		return Answer{Nil: version.Has(argocd.NilFallsThrough)}, nil
	}
	if value.Type() != glua.LTTable {
		return Answer{}, fmt.Errorf("expect table output from Lua script, not %s", value.Type())
	}
	if result, ok := plainResult(value.(*glua.LTable)); ok {
		return Answer{Result: result}, nil
	}
	if e.measure(value, 0, map[*glua.LTable]bool{}) > maxResultBytes {
		return Answer{}, errResultTooLarge
	}
	encoded, err := luajson.Encode(value)
	if err != nil {
		return Answer{}, err
	}
	return decodeAnswer(encoded, version)
}

func decodeAnswer(encoded []byte, version argocd.Version) (Answer, error) {
	// A version that does not know deletionMessage does not mind what type it has.
	var answer Answer
	var into any = &answer.Result
	if version.Has(argocd.DeletionMessages) {
		into = &answer
	}

	err := json.Unmarshal(encoded, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case mistyped && version.Has(argocd.LenientResults):
		return Answer{}, nil
	case err != nil:
		return Answer{}, err
	case !answer.Status.Valid():
		return unknown(InvalidStatus), nil
	}
	return answer, nil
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
