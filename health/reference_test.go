package health_test

import (
	"flag"
	"os"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
)

var update = flag.Bool("update", false, "rewrite the reference of the checks")

const reference = `<!-- Generated from health/checks by make generate. Do not edit. -->
# What each check answers

These are the [rules](../writing.md#the-rule-file) of [hookhealth's checks](../checks.md). The first rule whose condition is true answers.
Where a rule has both an expression and a text for its message, the text stands in if the expression fails or is empty.
{{range .}}
## {{.GroupKind}}

This check is {{if isOptional .GroupKind}}optional{{else}}on by default{{end}}. Its rules are in {{source .}}.
{{- range .IgnoreDifferences}} It has Argo CD ignore differences in {{code .}}.{{end}}

| Status | Condition | Message |
|---|---|---|
{{range .Rules -}}
| {{.Status}} | {{or (code .When.Text) "Always"}}{{with .Description}}<br>{{.}}{{end}} | {{message .}} |
{{end}}{{with .Variables}}
| Variable | Expression |
|---|---|
{{range . -}}
| {{code .Name}} | {{code .Expression.Text}} |
{{end}}{{end}}{{end}}`

// code returns an expression as code that can stand in a table, though it has backticks or bars of its own.
func code(text string) string {
	text = strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "|", `\|`)
	switch {
	case text == "":
		return ""
	case strings.Contains(text, "`"):
		return "`` " + text + " ``"
	default:
		return "`" + text + "`"
	}
}

func message(rule health.Rule) string {
	expression := code(rule.MessageExpression.Text)
	if expression != "" && rule.Message != "" {
		return expression + "<br>" + rule.Message
	}
	return expression + rule.Message
}

func source(check health.Check) string {
	file := strings.TrimPrefix(check.Rules[0].File, "hookhealth/")
	return "[" + file + "](../../" + file + ")"
}

func TestTheReferenceIsFresh(t *testing.T) {
	const path = "../docs/reference/checks.md"
	functions := template.FuncMap{"code": code, "message": message, "source": source, "isOptional": health.IsOptional}
	page := template.Must(template.New(path).Funcs(functions).Parse(reference))
	var want strings.Builder
	require.NoError(t, page.Execute(&want, append(health.Builtin(), health.Optional()...)))
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want.String()), 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want.String(), string(got), "run make generate")
}
