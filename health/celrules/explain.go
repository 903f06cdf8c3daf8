package celrules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/hookhealth/hookhealth/health"
)

// A Verdict is what cel-go makes of one rule's condition.
type Verdict struct {
	// Matches is set if the rule would answer, were it the first.
	Matches bool
	// Fault is set if the condition is neither true nor false.
	Fault *Fault
}

// A Fault is the error with which an expression ended.
type Fault struct {
	Message string
	// Field is the field that is missing, as the expression spells it, if one is.
	Field string
	// Variable names the variable in which the error arose, if it did in one.
	Variable string
}

func (f *Fault) Error() string { return f.Message }

// An Explanation is how cel-go comes to its result.
type Explanation struct {
	Result health.Result
	// Matched is the index of the first rule that matches.
	Matched int
	// Doubted is the index of the rule that keeps the result from being Healthy, since
	// it is true with its missing fields read as zero values. It is -1 if none does.
	Doubted int
}

// Explain runs the rules on an unstructured object.
func (r *Reference) Explain(obj map[string]any) Explanation {
	run := r.on(obj)
	x := Explanation{Doubted: -1}
	for i, rule := range r.check.Rules {
		if !run.verdict(rule).Matches {
			continue
		}
		x.Result, x.Matched = run.result(rule), i
		if rule.Source.Status == health.Healthy {
			x.Doubted = slices.IndexFunc(r.check.Rules[:i], run.isDoubted)
		}
		if x.Doubted >= 0 {
			x.Result = health.Result{Status: health.Progressing, Message: run.missingField(r.check.Rules[x.Doubted])}
		}
		break
	}
	return x
}

// Verdicts judges the conditions of the first count rules, whichever matches.
func (r *Reference) Verdicts(obj map[string]any, count int) []Verdict {
	run := r.on(obj)
	verdicts := make([]Verdict, count)
	for i, rule := range r.check.Rules[:count] {
		verdicts[i] = run.verdict(rule)
	}
	return verdicts
}

func (r run) verdict(rule Rule) Verdict {
	if rule.When == nil {
		return Verdict{Matches: true}
	}
	switch when := r.value(rule.When, rule.Reading()).(type) {
	case types.Bool:
		return Verdict{Matches: bool(when)}
	case *types.Err:
		return Verdict{Matches: rule.Source.MatchErrors, Fault: rule.When.fault(when, "")}
	default:
		message := fmt.Sprintf("the condition gives %s, and must give bool", when.Type().TypeName())
		return Verdict{Matches: rule.Source.MatchErrors, Fault: &Fault{Message: message}}
	}
}

// variableValue marks an error with the variable's name, which then travels with it
// into each expression that the error spoils.
func (r run) variableValue(v Variable, reading Reading) ref.Val {
	value := r.value(v.Expression, reading)
	if err, ok := value.(*types.Err); ok {
		return types.WrapErr(v.fault(err, v.Name))
	}
	return value
}

// fault describes an error of the expression, which defines variable unless that is
// "". An error from cel-go has no type or code, so its text has to be read.
func (e *Expression) fault(err *types.Err, variable string) *Fault {
	if earlier, ok := errors.AsType[*Fault](err); ok {
		return earlier
	}
	f := &Fault{Message: err.Error(), Variable: variable}
	if key, ok := strings.CutPrefix(f.Message, "no such key: "); ok {
		f.Field = e.pathTo(key, err.NodeID())
	}
	if name, ok := strings.CutPrefix(f.Message, "no such attribute(s): "); ok {
		f.Field = name
	}

	switch {
	case f.Field != "":
		f.Message = f.Field + isMissing
	case strings.HasPrefix(f.Message, "no such overload"):
		f.Message = "a value has the wrong type (" + f.Message + ")"
	}
	return f
}

// pathTo returns the text that reads key within the node that failed, such as
// "status.phase". If there is not exactly one such text, it returns the key.
func (e *Expression) pathTo(key string, failed int64) string {
	hasFailed := func(node ast.NavigableExpr) bool { return node.ID() == failed }
	readsKey := func(node ast.NavigableExpr) bool { return reads(node, key) }

	var paths []string
	for _, node := range ast.MatchDescendants(ast.NavigateAST(e.Tree), hasFailed) {
		for _, read := range ast.MatchDescendants(node, readsKey) {
			path, err := cel.ExprToString(read, e.Tree.SourceInfo())
			if err == nil && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	if len(paths) != 1 {
		return key
	}
	return paths[0]
}

// reads reports whether a node is a.key or a['key'].
func reads(node ast.Expr, key string) bool {
	if node.Kind() == ast.SelectKind {
		return node.AsSelect().FieldName() == key && !node.AsSelect().IsTestOnly()
	}
	isIndex := node.Kind() == ast.CallKind && node.AsCall().FunctionName() == operators.Index
	return isIndex && node.AsCall().Args()[1].AsLiteral() == types.String(key)
}
