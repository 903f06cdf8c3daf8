package ignore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/itchyny/gojq"

	"github.com/hookhealth/hookhealth/internal/machine/memory"
)

// A Query is one of jqPathExpressions. It is safe for concurrent use.
type Query struct {
	text string
	// deletion is what Argo CD runs. Its result does not say which of two equal items
	// went, so paths names them. That fails for a text that closes the bracket around it.
	deletion *gojq.Code
	paths    func() (*gojq.Code, error)
}

// timeout is how long Argo CD lets an expression run.
const timeout = time.Second

// Compile wraps an expression as Argo CD does, and compiles it.
func Compile(expression string) (*Query, error) {
	deletion, err := compile("del(" + expression + ")")
	if err != nil {
		return nil, err
	}
	paths := sync.OnceValues(func() (*gojq.Code, error) { return compile("[path(" + expression + ")]") })
	return &Query{text: expression, deletion: deletion, paths: paths}, nil
}

// Delete returns a value less what the expression selects. If that takes longer than
// Argo CD allows, the error is [context.DeadlineExceeded].
func (q *Query) Delete(value any) (any, error) { return run(q.deletion, value) }

func run(code *gojq.Code, value any) (any, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// An ordinary expression has ended long before the first look.
	defer time.AfterFunc(memory.Interval, func() { watch(ctx, stop) }).Stop()
	results := code.RunWithContext(ctx, value)
	first, hasFirst := results.Next()
	if err, failed := first.(error); failed {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	_, hasSecond := results.Next()
	if !hasFirst || hasSecond {
		return nil, errors.New("it does not give exactly one object")
	}
	return first, nil
}

var errUnlisted = errors.New("does more than select fields, so the list may not be what Argo CD ignores")

// removeFrom removes what the expression selects. Its error ends a sentence about
// the expression.
func (q *Query) removeFrom(root *node) error {
	before := root.rest()
	after, err := q.Delete(before)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("ignores nothing here: it runs for longer than the %s that Argo CD allows", timeout)
	case errors.Is(err, ErrTooLarge):
		return fmt.Errorf("is stopped, so its fields are not listed: %w", err)
	case err != nil:
		return fmt.Errorf("ignores nothing here: %s", withoutValues(err))
	case reflect.DeepEqual(before, after):
		return nil
	}

	code, err := q.paths()
	if err != nil {
		return errUnlisted
	}
	found, err := run(code, before)
	if err != nil {
		return errUnlisted
	}
	// Every path is of the object as it was, so all are followed before any is removed.
	var selected []*node
	paths, _ := found.([]any)
	for _, path := range paths {
		steps, _ := path.([]any)
		selected = append(selected, root.follow(steps)...)
	}
	for _, n := range selected {
		n.removed = true
	}
	if !reflect.DeepEqual(root.rest(), after) {
		return errUnlisted
	}
	return nil
}

// beforeValue matches the words with which an error of gojq's starts, up to the first value that it quotes.
var beforeValue = regexp.MustCompile(`^[\w@/: ]*`)

// withoutValues says why an expression failed, and nothing of what the object holds.
func withoutValues(err error) string {
	if _, isRaised := errors.AsType[gojq.ValueError](err); isRaised {
		return "it raises an error"
	}
	words := strings.TrimSpace(beforeValue.FindString(err.Error()))
	if !strings.Contains(words, " ") {
		// The error starts with a call, as in test("a") cannot be applied to: null.
		return words + " cannot be applied to a value"
	}
	if strings.HasSuffix(words, " to") {
		return words + " a value"
	}
	return words
}

// follow returns the nodes at a path of jq's. There are several if it ends in a slice.
func (n *node) follow(path []any) []*node {
	if n == nil {
		return nil
	}
	if len(path) == 0 {
		return []*node{n}
	}
	switch step := path[0].(type) {
	case string:
		return n.fields[step].follow(path[1:])
	case map[string]any:
		items := slice(n.itemsLeft(), step["start"], step["end"])
		if len(path) == 1 {
			return items
		}
		return (&node{items: items}).follow(path[1:])
	}
	index, isNumber := number(path[0])
	if !isNumber {
		return nil
	}
	return n.item(int(index)).follow(path[1:])
}

// slice is jq's items[start:end], in which a bound may be null, negative or a fraction.
func slice(items []*node, start, end any) []*node {
	bound := func(value any, round func(float64) float64, otherwise int) int {
		at, isNumber := number(value)
		if !isNumber {
			return otherwise
		}
		length := float64(len(items))
		if at < 0 {
			at += length
		}
		return int(min(max(round(at), 0), length))
	}
	from := bound(start, math.Floor, 0)
	return items[from:max(from, bound(end, math.Ceil, len(items)))]
}

func number(value any) (float64, bool) {
	if whole, ok := value.(int); ok {
		return float64(whole), true
	}
	fraction, ok := value.(float64)
	return fraction, ok
}
