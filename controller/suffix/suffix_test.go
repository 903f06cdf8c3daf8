package suffix_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/controller/suffix"
)

func TestSplitUndoesAdd(t *testing.T) {
	for namespace, want := range map[string]string{
		"hookhealth": "hookhealth-confine",
		"team-b":     "hookhealth-confine.team-b",
	} {
		assert.Equal(t, want, suffix.Add("hookhealth-confine", namespace))
		name, got := suffix.Split(want)
		assert.Equal(t, "hookhealth-confine", name)
		assert.Equal(t, namespace, got)
	}
}

func TestADomainIsNoSuffix(t *testing.T) {
	assert.Equal(t, "hookhealth.example.com", suffix.Trim("hookhealth.example.com"))
}
