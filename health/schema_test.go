package health_test

import (
	"os"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func TestTheSchemaAgreesWithTheParser(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("rules.schema.json")
	require.NoError(t, err)
	job, err := os.ReadFile("checks/job.yaml")
	require.NoError(t, err)
	for text, valid := range map[string]bool{
		string(job): true,
		"{group: '*.a.com', kind: '*', rules: [{status: Missing}]}": true,
		"{group: a/v1, kind: A, rules: [{status: Healthy}]}":        false,
		"{kind: A, rules: []}":                                                          false,
		"{kind: A, rules: [{status: Fine}]}":                                            false,
		"{kind: A, rules: [{status: Healthy, text: a}]}":                                false,
		"{kind: A, rules: [{status: Healthy}], variables: [{name: a}]}":                 false,
		"{kind: A, rules: [{status: Healthy}], ignoreDifferences: {jsonPointers: [a]}}": false,
	} {
		file, err := yamlfile.Parse("r.yaml", []byte(text))
		require.NoError(t, err)
		assert.Equal(t, valid, schema.Validate(file.Roots()[0].Decode()) == nil, text)
		_, err = health.Parse("r.yaml", []byte(text))
		assert.Equal(t, valid, err == nil, text)
	}
}
