// Package suffix keeps the cluster-scoped names of several installs of
// hookhealth apart. Each install has its own namespace, which ends those names.
package suffix

import "strings"

// DefaultNamespace is the namespace whose install has no suffix.
const DefaultNamespace = "hookhealth"

// A namespace's name has no dot, so no two installs can arrive at the same name.
const separator = "."

// Add returns what the install in a namespace calls a cluster-scoped object.
func Add(name, namespace string) string {
	if namespace == DefaultNamespace {
		return name
	}
	return name + separator + namespace
}

// Split is the reverse of [Add].
func Split(suffixed string) (name, namespace string) {
	name, namespace, found := strings.Cut(suffixed, separator)
	if !found || strings.Contains(namespace, separator) {
		return suffixed, DefaultNamespace
	}
	return name, namespace
}

// Trim returns a name without its suffix.
func Trim(suffixed string) string {
	name, _ := Split(suffixed)
	return name
}
