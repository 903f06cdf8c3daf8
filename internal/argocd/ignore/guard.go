package ignore

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/itchyny/gojq"

	"github.com/hookhealth/hookhealth/internal/machine/memory"
)

// Argo CD lets a jq expression take any amount of memory, and we do not. A watch stops one that
// grows. But a product, or an assignment far into a list, can take gigabytes in a single step,
// so each of those is checked before it runs.

// guard adds those checks to a part of a parsed program, and to all that is under it.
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
	var text string
	switch {
	case isQuery && q.Op == gojq.OpMul:
		text = fmt.Sprintf("((%s) as $_times | ((%s) | _repeats($_times)) * $_times)", q.Right, q.Left)
	case isQuery && q.Op >= gojq.OpAssign:
		text = fmt.Sprintf("((path(%s) | _reaches | empty), (%[1]s) %s (%s))", q.Left, q.Op, q.Right)
	default:
		return
	}
	// The parts come from the parser, so they parse again.
	checked, _ := gojq.Parse(text)
	*q = gojq.Query{FuncDefs: q.FuncDefs, Term: checked.Term}
}

// checkRepeat refuses a product that would repeat a string too often.
func checkRepeat(left any, args []any) any {
	for _, pair := range [][2]any{{left, args[0]}, {args[0], left}} {
		text, _ := pair[0].(string)
		if times, _ := number(pair[1]); float64(len(text))*times > memory.MaxGrowth {
			return memory.ErrGrowth
		}
	}
	return left
}

// checkReach refuses a path with an index that would need too long a list.
func checkReach(path any, _ []any) any {
	const itemSize = 16
	steps, _ := path.([]any)
	for _, step := range steps {
		if index, _ := number(step); index*itemSize > memory.MaxGrowth {
			return memory.ErrGrowth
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
			stop(memory.ErrGrowth)
		}
	}
}
