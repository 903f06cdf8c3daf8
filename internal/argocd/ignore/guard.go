package ignore

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"github.com/hookhealth/hookhealth/internal/machine/memory"
)

// Argo CD lets a jq expression take any amount of memory, and we do not. A watch on the heap is
// too slow for a value that doubles at each step, or that takes gigabytes in one. So each value
// that a program builds is measured, and the steps that can leap are checked beforehand.

// ErrTooLarge is the error of an expression that is stopped for its use of memory.
var ErrTooLarge = errors.New("it passes hookhealth's limit on memory")

const (
	// maxValue leaves room for the largest object that can be read.
	maxValue = 32 << 20
	itemSize = 16
)

// Parsing these cannot fail.
var (
	fits, _    = gojq.Parse("_fits")
	prelude, _ = gojq.Parse(`
		def _plain_setpath(p; v): setpath(p; v); def setpath($p; $v): _plain_setpath($p | _reaches; $v);
		def _plain_pick(f): pick(f); def pick(f): (path(f) | _reaches | empty), _plain_pick(f);
		def _plain_fromstream(f): fromstream(f); def fromstream(f): _plain_fromstream(f | (.[0] | _reaches | empty), .);
		def _plain_join(s): join(s); def join($s): length as $n | _plain_join($s | _repeats($n)); .`)
)

// compile compiles a program with those checks in it.
func compile(program string) (*gojq.Code, error) {
	parsed, err := gojq.Parse(program)
	if err != nil {
		return nil, err
	}
	guard(reflect.ValueOf(parsed))
	// The whole prelude would take longer to compile than most programs do.
	isUnused := func(def *gojq.FuncDef) bool {
		return !strings.Contains(program, strings.TrimPrefix(def.Name, "_plain_"))
	}
	parsed.FuncDefs = append(slices.DeleteFunc(slices.Clone(prelude.FuncDefs), isUnused), parsed.FuncDefs...)
	return gojq.Compile(parsed, gojq.WithFunction("_fits", 0, 0, checkSize),
		gojq.WithFunction("_repeats", 1, 1, checkRepeat), gojq.WithFunction("_reaches", 0, 0, checkReach))
}

// guard adds the checks to a part of a parsed program, and to all that is under it.
func guard(part reflect.Value) {
	part = reflect.Indirect(part)
	if part.Kind() == reflect.Slice {
		for _, item := range part.Seq2() {
			guard(item)
		}
	}
	if part.Kind() != reflect.Struct {
		return
	}
	for _, field := range part.Fields() {
		guard(field)
	}
	q, isQuery := reflect.TypeAssert[*gojq.Query](part.Addr())
	if !isQuery {
		return
	}
	// The parts come from the parser, so they parse again.
	step := &gojq.Query{Term: q.Term, Left: q.Left, Op: q.Op, Right: q.Right}
	switch t := q.Term; {
	case q.Op == gojq.OpMul:
		step, _ = gojq.Parse(fmt.Sprintf("(%s) as $_times | ((%s) | _repeats($_times)) * $_times", q.Right, q.Left))
	case q.Op >= gojq.OpAssign:
		step, _ = gojq.Parse(fmt.Sprintf("(path(%s) | _reaches | empty), (%[1]s) %s (%s)", q.Left, q.Op, q.Right))
	case t != nil && t.Func != nil && (t.Func.Name == "select" || t.Func.Name[0] == '$'):
		// These build nothing, and to measure a variable for each item of a list would be slow.
		return
	case q.Op != gojq.OpAdd && (t == nil || t.Func == nil && t.Array == nil && t.Object == nil && t.Str == nil && t.Format == ""):
		return
	}
	group := func(q *gojq.Query) *gojq.Term { return &gojq.Term{Type: gojq.TermTypeQuery, Query: q} }
	*q = gojq.Query{FuncDefs: q.FuncDefs, Term: group(&gojq.Query{Left: &gojq.Query{Term: group(step)}, Op: gojq.OpPipe, Right: fits})}
}

func checkSize(value any, _ []any) any {
	if roomAfter(value, maxValue) < 0 {
		return ErrTooLarge
	}
	return value
}

// roomAfter counts a part that is shared each time, as printing it would. It stops once there is no room.
func roomAfter(value any, room int) int {
	room -= itemSize
	switch value := value.(type) {
	case string:
		room -= len(value)
	case []any:
		for i := 0; i < len(value) && room >= 0; i++ {
			room = roomAfter(value[i], room)
		}
	case map[string]any:
		for key, field := range value {
			if room = roomAfter(field, room-len(key)); room < 0 {
				break
			}
		}
	}
	return room
}

// checkRepeat refuses a product that would repeat a string too often.
func checkRepeat(left any, args []any) any {
	for _, pair := range [][2]any{{left, args[0]}, {args[0], left}} {
		text, _ := pair[0].(string)
		if times, _ := number(pair[1]); float64(len(text))*times > maxValue {
			return ErrTooLarge
		}
	}
	return left
}

// checkReach refuses a path with an index that would need too long a list.
func checkReach(path any, _ []any) any {
	steps, _ := path.([]any)
	for _, step := range steps {
		if index, _ := number(step); index*itemSize > maxValue {
			return ErrTooLarge
		}
	}
	return path
}

// watch stops an expression whose heap grows too much. It returns once the context has ended.
func watch(ctx context.Context, stop context.CancelCauseFunc) {
	var heap memory.Watch
	defer heap.End()
	for ; ctx.Err() == nil; time.Sleep(memory.Interval) {
		if heap.Check() != nil {
			stop(ErrTooLarge)
		}
	}
}
