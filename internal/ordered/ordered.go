// Package ordered lets a caller of package lua choose the order of one of an object's
// maps, which is random in Argo CD.
package ordered

// A Map stands in for a map of an unstructured object. A script sees the same table,
// and pairs gives its keys in the order of Keys.
type Map struct {
	Fields map[string]any
	// Keys has each key of Fields once.
	Keys []string
}
