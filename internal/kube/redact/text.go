// Package redact takes credentials out of text that must be shown although another
// program wrote it, such as the message of a condition.
//
// Use [Text], or [Secrets.Text] if the object that the text is about is at hand. Both go by
// names and forms, and can miss. So whatever need not be shown is left out instead.
package redact

import (
	"regexp"
	"strings"
)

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
