package gocheck

// fields is a mapping in an object. Whatever is missing or null reads as zero, as
// it does in Kubernetes' Go types.
type fields map[string]any

// at returns the mapping at a path, or nil if there is none.
func (f fields) at(path ...string) fields {
	for _, name := range path {
		f, _ = f[name].(map[string]any)
	}
	return f
}

func (f fields) has(name string) bool { return f[name] != nil }

func (f fields) isTrue(name string) bool { return f[name] == true }

func (f fields) text(name string) string {
	text, _ := f[name].(string)
	return text
}

func (f fields) number(name string) int64 {
	number, _ := wholeNumber(f[name])
	return number
}

func (f fields) list(name string) []fields {
	items, _ := f[name].([]any)
	list := make([]fields, len(items))
	for i, item := range items {
		list[i], _ = item.(map[string]any)
	}
	return list
}

// condition returns the first condition of a type, or nil.
func (f fields) condition(conditionType string) fields {
	for _, c := range f.list("conditions") {
		if c.text("type") == conditionType {
			return c
		}
	}
	return nil
}

// holds reports whether a condition's status is True.
func (f fields) holds() bool { return f.text("status") == "True" }

// wholeNumber reports false for a float that is too large to be exact.
func wholeNumber(value any) (int64, bool) {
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
