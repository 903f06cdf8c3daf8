package rulefile

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/hookhealth/hookhealth/health/celrules"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
)

// CheckSchemas compares a check and its ignore list with the CRDs.
func (d *Document) CheckSchemas(known schema.Known) []finding.Finding {
	if d.check == nil {
		return nil
	}
	gk := d.check.Source.GroupKind
	name := "the check for " + string(gk)
	return slices.Concat(
		known.CheckKey(schema.Key{Kind: gk, Name: "a check", At: d.Summary().at, Rename: schema.WriteGroupAndKind}),
		known.Check(schema.Reader{Kind: gk, Name: name, Effect: "it is always missing", Reads: d.reads}),
		known.Check(schema.Reader{Kind: gk, Name: name, Effect: "nothing is ignored", Reads: d.ignored}),
	)
}

func (d *Document) ignored() []schema.Read {
	var reads []schema.Read
	for _, pointer := range d.root.Get("ignoreDifferences", "jsonPointers").Items() {
		reads = append(reads, schema.Read{Path: ignore.Steps(pointer.Text()), At: func() rule.Place { return d.At(pointer) }})
	}
	return reads
}

func (d *Document) reads() []schema.Read {
	var expressions []*celrules.Expression
	for _, v := range d.check.Variables {
		expressions = append(expressions, v.Expression)
	}
	for _, r := range d.check.Rules {
		expressions = append(expressions, r.When, r.Message)
	}
	return d.readsOf(expressions...)
}

// readsOf passes over an expression that is nil.
func (d *Document) readsOf(expressions ...*celrules.Expression) []schema.Read {
	var reads []schema.Read
	for _, e := range expressions {
		if e == nil {
			continue
		}
		s := scope{check: d.check, in: e}
		add := func(at ast.Expr, read schema.Read) {
			read.At = func() rule.Place { return d.placeOf(s, at) }
			reads = append(reads, read)
		}
		ast.PostOrderVisit(s.root(), ast.NewExprVisitor(func(node ast.Expr) { s.eachRead(node, add) }))
	}
	return reads
}

var (
	orderings   = []string{operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals}
	comparisons = append([]string{operators.Equals, operators.NotEquals}, orderings...)
)

// eachRead calls add for the fields that a node itself reads or compares.
func (s scope) eachRead(node ast.Expr, add func(at ast.Expr, read schema.Read)) {
	compare := func(side, other ast.Expr) {
		mayBeElse := func(e ast.Expr) bool { return s.in.HasDefault(e) || e.AsSelect().IsTestOnly() }
		if path := s.in.Path(side); path != nil && !mayBeElse(side) && !mayBeElse(other) {
			isOrdering := slices.Contains(orderings, function(node))
			add(other, schema.Read{Path: path, Inherited: len(path), Value: constantOf(other), Other: s.in.Path(other), IsOrdering: isOrdering})
		}
	}
	switch parts, path := celrules.Children(node), s.in.Path(node); {
	case slices.Contains(comparisons, function(node)) && parts[0].Kind() == ast.LiteralKind:
		compare(parts[1], parts[0])
	case slices.Contains(comparisons, function(node)):
		compare(parts[0], parts[1])
	case function(node) == operators.In && parts[1].Kind() == ast.ListKind:
		for _, item := range celrules.Children(parts[1]) {
			compare(parts[0], item)
		}
	case node.Kind() == ast.IdentKind && len(path) == 1 && node.AsIdent() == path[0], node.AsIdent() == celrules.Conditions:
		add(node, schema.Read{Path: path})
	case len(parts) > 0 && path != nil:
		add(node, schema.Read{Path: path, Inherited: len(s.in.Path(parts[0]))})
		if name := keyOf(node); parts[0].AsIdent() == celrules.Conditions && name != "" {
			typePath := []string{"status", "conditions", fieldpath.Item, "type"}
			add(node, schema.Read{Path: typePath, Inherited: len(typePath), Value: name})
		}
	}
}

// keyOf returns the b of a.b or a['b'].
func keyOf(read ast.Expr) string {
	if parts := celrules.Children(read); len(parts) == 2 {
		return stringLiteral(parts[1])
	}
	return read.AsSelect().FieldName()
}

// constantOf returns a string, a float64 or a bool, or else nil.
func constantOf(node ast.Expr) any {
	if node.Kind() != ast.LiteralKind {
		return nil
	}
	if whole, isInt := node.AsLiteral().Value().(int64); isInt {
		return float64(whole)
	}
	return node.AsLiteral().Value()
}
