package cli

import (
	"fmt"
	"strings"
)

// userNotes points out each --argocd-user that is plainly a ServiceAccount's
// name. It is no error, since a user of a certificate may have any name.
func (f *behaviorFlags) userNotes() []string {
	const note = "--argocd-user=%s looks like a ServiceAccount, and would not match one; " +
		"if it is, write system:serviceaccount:%s:%s"
	var notes []string
	for _, user := range f.scope.Users {
		if namespace, account, ok := accountMeant(user, f.argoCDNamespace); ok {
			notes = append(notes, fmt.Sprintf(note, user, namespace, account))
		}
	}
	return notes
}

// accountMeant recognises Argo CD's usual accounts, written as NAME,
// NAMESPACE:NAME or NAMESPACE/NAME.
func accountMeant(user, argoCDNamespace string) (namespace, account string, ok bool) {
	given, account, hasNamespace := strings.Cut(strings.Replace(user, "/", ":", 1), ":")
	if !hasNamespace {
		account = user
	}
	switch {
	case strings.Contains(account, ":"):
		return "", "", false
	case account == "argocd-manager":
		namespace = "kube-system"
	case strings.HasSuffix(account, "-application-controller"):
		namespace = argoCDNamespace
	default:
		return "", "", false
	}
	// Any other prefix may be an identity provider's, as in oidc:NAME.
	return namespace, account, !hasNamespace || given == namespace
}
