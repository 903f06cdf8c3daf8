package flow

// values is what a place can hold, by kind. Two are joined in constant time, since a
// long script joins ever larger ones at each "if".
type values [Other + 1]*tree

// A tree is one value, or two trees. It may share parts with others, and with itself.
type tree struct {
	value       Value
	left, right *tree
}

func one(v Value) values {
	var set values
	set[v.Kind] = &tree{value: v}
	return set
}

func only(kind Kind, line int) values { return one(Value{Kind: kind, Line: line}) }

func (v values) or(other values) values {
	for kind, t := range other {
		switch {
		case v[kind] == nil:
			v[kind] = t
		case t != nil && t != v[kind]:
			v[kind] = &tree{left: v[kind], right: t}
		}
	}
	return v
}

func (v values) without(kinds ...Kind) values {
	for _, kind := range kinds {
		v[kind] = nil
	}
	return v
}

func (v values) isEmpty() bool { return v == values{} }

// visit calls a function on each value whose tree has not been seen, and marks those as seen.
func (v values) visit(seen map[*tree]bool, each func(Value)) {
	var walk func(t *tree)
	walk = func(t *tree) {
		if t == nil || seen[t] {
			return
		}
		seen[t] = true
		if t.left == nil {
			each(t.value)
		}
		walk(t.left)
		walk(t.right)
	}
	for _, t := range v {
		walk(t)
	}
}

func (v values) list() []Value {
	var list []Value
	isListed := map[Value]bool{}
	v.visit(map[*tree]bool{}, func(value Value) {
		if !isListed[value] {
			isListed[value], list = true, append(list, value)
		}
	})
	return list
}
