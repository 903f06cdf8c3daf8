// Package redact takes credentials out of text that must be shown although another
// program wrote it, such as the message of a condition.
//
// Use [Text], or [Secrets.Text] if the object that the text is about is at hand. Both go by
// names and forms, and can miss. So whatever need not be shown is left out instead.
package redact

import (
	"cmp"
	"regexp"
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

// Mark stands for what was taken out.
const Mark = "REDACTED"

// credentialName matches one of credentialNames, as it is spelt in text.
var credentialName = `(?:_pass|` + strings.ReplaceAll(strings.Join(credentialNames, "|"), "key", "[_-]?key") + `)`

// A form is a way in which text holds a credential. That is what its first group
// matches, if that takes part in the match.
type form struct {
	// hint is a quick test, for characters of which a match has at least one.
	hint    string
	pattern *regexp.Regexp
}

var forms = []form{
	{"-", regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$))`)},
	// Kubernetes quotes all of a Pod template or a patch that it refuses, with its environment.
	// Each but the last of several such faults ends where the next field is named.
	{"{", regexp.MustCompile(`(?s)Invalid value: "?([\w.&\[\]]*\{.*?\})"?: [^{}]*?, spec\.`)},
	{"{[", regexp.MustCompile(`(?s)(?:Invalid value: |patch:\s*)"?([\w.&\[\]]*\{.*\}|map\[.*\])`)},
	// The user of a URL or a data source. An image's digest only looks like one.
	{"@", regexp.MustCompile(`\S*@sha256:|://([^\s/]+|[^\s/:]*:[^\s"']+)@`)},
	{"@", regexp.MustCompile(`\S*@sha256:|\w:([^\s"'/]+)@`)},
	// The query of a URL, which may be signed.
	{"?", regexp.MustCompile(`://[^\s"'?]*\?([^\s"']+)`)},
	{" ", regexp.MustCompile(`\b(?:Bearer|Basic) ([\w.~+/-]*[\d=][\w.~+/=-]*)`)},
	{":", regexp.MustCompile(`(?i)Authorization: \w+ ([\w.~+/=-]+)`)},
	// A flag on a command line, and a statement of SQL.
	{"-", regexp.MustCompile(`(?i)--[\w-]*` + credentialName + ` ([^\s"'-]\S*)`)},
	{"'", regexp.MustCompile(`(?i)(?:password|identified by) '([^']+)'`)},
	{":=", regexp.MustCompile(`(?i)` + credentialName + `\\?["']?\s*[:=]\s*\\?["']([^"']*[^"'\\])`)},
	{"=", regexp.MustCompile(`(?i)` + credentialName + `=([^\s"'\\]\S*)`)},
	{":", regexp.MustCompile(`(?i)password: ([^\s"'\\]\S*)`)},
	// Without a digit, it is more likely prose, as in "cannot get the token: not found".
	{":", regexp.MustCompile(`(?i)` + credentialName + `: ([\w.~+/-]*\d\S*)`)},
	// Tokens that say what they are: a JWT, and those of GitHub, GitLab, Slack and AWS.
	{"._-A", regexp.MustCompile(`\b(eyJ[\w-]{8,}\.[\w.-]+|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-)[\w-]{16,}|A[KS]IA[A-Z\d]{16})`)},
}

// Text replaces whatever has the form of a credential.
func Text(text string) string {
	for _, f := range forms {
		if strings.ContainsAny(text, f.hint) {
			text = f.replace(text)
		}
	}
	return text
}

func (f form) replace(text string) string {
	var clean strings.Builder
	done := 0
	for _, match := range f.pattern.FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; start >= 0 {
			clean.WriteString(text[done:start] + Mark)
			done = end
		}
	}
	return clean.String() + text[done:]
}
