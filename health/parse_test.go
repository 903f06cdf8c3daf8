package health_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
)

func TestParseReadsEachDocument(t *testing.T) {
	checks, err := health.Parse("r.yaml", []byte(`
group: example.com
kind: Queue
ignoreDifferences: {jsonPointers: [/spec/size]}
variables: [{name: ready, expression: status.ready}]
rules:
  - {when: variables.ready, status: Healthy, message: "yes"}
  - status: Progressing
---
kind: Service
rules: [{status: Healthy}]
`))
	require.NoError(t, err)
	require.Len(t, checks, 2)
	assert.Equal(t, health.GroupKind("example.com/Queue"), checks[0].GroupKind)
	assert.Equal(t, []string{"/spec/size"}, checks[0].IgnoreDifferences)
	assert.Equal(t, "status.ready", checks[0].Variables[0].Expression.Text)
	assert.Equal(t, "yes", checks[0].Rules[0].Message)
	assert.Equal(t, health.GroupKind("Service"), checks[1].GroupKind)
}

func TestParseNamesEachMistake(t *testing.T) {
	const last = "\n  - status: Healthy"
	for text, want := range map[string]string{
		"":                               "r.yaml: the file is empty",
		"kind: A":                        "r.yaml:1:1: a check needs at least one entry under rules",
		"rules:" + last:                  `r.yaml:1:1: kind is ""`,
		"group: a/v1\nkind: A":           `r.yaml:1:1: group is "a/v1"; want an API group without its version`,
		"kind: A\nrule: []":              `r.yaml:2:1: unknown field "rule" in a check; did you mean rules?`,
		"kind: A\nrules: x":              "r.yaml:2:1: rules must be a list",
		"kind: A\nrules:" + last + last:  "r.yaml:3:5: this rule has no when",
		"kind: A\nrules:\n  - status: x": `r.yaml:3:5: unknown status "x"; use one of Healthy, `,
		"kind: A\nrules:" + last + "\n    when: a":                                 "r.yaml:4:5: the last rule must have no when",
		"kind: A\nrules:\n  - when: !status.ready\n    status: Healthy" + last:     "r.yaml:3:5: YAML reads a leading ! as a tag",
		"kind: A\nrules:\n  - when: ! a\n    status: Healthy" + last:               "r.yaml:3:5: YAML reads a leading ! as a tag",
		"kind: A\nvariables: [{name: a, expression: b}, {name: a, expression: b}]": `the variable "a" is defined twice`,
	} {
		_, err := health.Parse("r.yaml", []byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}
