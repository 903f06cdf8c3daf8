package redact

import (
	"cmp"
	"slices"
	"strings"
)

// credentialNames are the ends of the names whose value is a credential.
var credentialNames = []string{
	"password", "passwd", "passphrase", "pwd", "secret", "token", "credential", "credentials", "authorization",
	"dsn", "connectionstring", "authstring", "kubeconfig",
	"apikey", "accesskey", "accountkey", "secretkey", "privatekey", "licensekey", "encryptionkey", "signingkey", "masterkey",
}

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

// IsCredentialKey reports whether a name says that its value is a credential.
func IsCredentialKey(name string) bool {
	name = strings.ToLower(name)
	if name == "pass" || name == "auth" || strings.HasSuffix(name, "_pass") {
		return true
	}
	name = separators.Replace(name)
	return slices.ContainsFunc(credentialNames, func(end string) bool { return strings.HasSuffix(name, end) })
}

// IsCredential reports whether a field of a map holds a credential, by its own name, or by
// the name beside it, as in an environment variable.
func IsCredential(fields map[string]any, key string) bool {
	if name, isNamed := fields["name"].(string); isNamed && key == "value" {
		key = name
	}
	return IsCredentialKey(key)
}

// Secrets are the credentials of one object. The zero value knows of none.
type Secrets struct{ values []string }

// SecretsOf returns the credentials of an unstructured object: the values of a Secret, and
// those whose name says so.
func SecretsOf(obj map[string]any) Secrets {
	values := credentialsIn(obj, nil)
	if obj["kind"] == "Secret" {
		values = slices.Concat(values, secretValues(obj["stringData"]), secretValues(obj["data"]))
	}
	// These would match ordinary words, or parts of them.
	values = slices.DeleteFunc(values, func(value string) bool {
		return len(value) < 4 || strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	})
	// The longest go first, since one may hold another.
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return Secrets{values}
}

func credentialsIn(value any, found []string) []string {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			if text, isString := field.(string); isString && IsCredential(value, key) {
				found = append(found, text)
			}
			found = credentialsIn(field, found)
		}
	case []any:
		for _, item := range value {
			found = credentialsIn(item, found)
		}
	}
	return found
}

func secretValues(data any) []string {
	fields, _ := data.(map[string]any)
	var values []string
	for _, value := range fields {
		if text, isString := value.(string); isString {
			values = append(values, text)
		}
	}
	return values
}

// Text is [Text], and also replaces the object's own credentials, in whatever words they stand.
func (s Secrets) Text(text string) string {
	// The forms go first, since a value may be a word such as "password" that they look for.
	text = Text(text)
	for _, value := range s.values {
		text = strings.ReplaceAll(text, value, Mark)
	}
	return text
}

// Clean applies [Secrets.Text] to some texts in place.
func (s Secrets) Clean(texts ...*string) {
	for _, text := range texts {
		*text = s.Text(*text)
	}
}
