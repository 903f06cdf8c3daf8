package argocdcm

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Resembles reports whether a key is a customization's, or is meant as one.
func Resembles(key string) bool {
	parts := strings.SplitN(key, ".", 3)
	prefix := strings.Join(parts[:min(2, len(parts))], ".")
	_, misspelt := suggest.Closest(prefix, []string{argocd.BlobKey})
	return misspelt || strings.HasPrefix(key, argocd.BlobKey)
}

// CheckKey says why Kubernetes would refuse a ConfigMap with this key. It returns
// nil for a legal key. The error has no position.
func CheckKey(key string) *yamlfile.Error {
	if len(validation.IsConfigMapKey(key)) == 0 {
		return nil
	}
	fix := "use letters, digits, dots and dashes, with _ between the group and the kind"
	if strings.Contains(key, "*") {
		fix = "a wildcard belongs in the map under " + argocd.BlobKey
	}
	return &yamlfile.Error{Problem: fmt.Sprintf("a ConfigMap cannot have the key %q", key), Fix: fix}
}
