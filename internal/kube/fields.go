package kube

import "time"

// Fields is a mapping in an unstructured object. Whatever is missing, null or mistyped
// reads as zero, as it does in Kubernetes' Go types.
type Fields map[string]any

// Get returns the value at a path, which must have a step.
func (f Fields) Get(path ...string) any { return f.At(path[:len(path)-1]...)[path[len(path)-1]] }

// At returns the mapping at a path.
func (f Fields) At(path ...string) Fields {
	for _, name := range path {
		f, _ = f[name].(map[string]any)
	}
	return f
}

// Text returns the string at a path.
func (f Fields) Text(path ...string) string {
	text, _ := f.Get(path...).(string)
	return text
}

// Int returns the whole number at a path.
func (f Fields) Int(path ...string) int64 {
	number, _ := WholeNumber(f.Get(path...))
	return number
}

// Time returns the timestamp at a path.
func (f Fields) Time(path ...string) time.Time {
	t, _ := time.Parse(time.RFC3339, f.Text(path...))
	return t
}

// List returns the mappings in the list at a path.
func (f Fields) List(path ...string) []Fields {
	items, _ := f.Get(path...).([]any)
	list := make([]Fields, len(items))
	for i, item := range items {
		list[i], _ = item.(map[string]any)
	}
	return list
}

// Condition returns a status's first condition of a type, or nil.
func (f Fields) Condition(conditionType string) Fields {
	for _, c := range f.List("conditions") {
		if c.Text("type") == conditionType {
			return c
		}
	}
	return nil
}

// WholeNumber reports false for a float that is too large to be exact.
func WholeNumber(value any) (int64, bool) {
	const largestExact = 1<<53 - 1
	switch n := value.(type) {
	case int64:
		return n, true
	case int:
		return int64(n), true
	case float64:
		isExact := -largestExact <= n && n <= largestExact
		return int64(n), isExact && n == float64(int64(n))
	}
	return 0, false
}
