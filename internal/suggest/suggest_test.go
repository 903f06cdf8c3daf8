package suggest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/internal/suggest"
)

func TestClosest(t *testing.T) {
	choices := []string{"Job", "Jog", "Workflows", "Workflow"}
	for word, want := range map[string]string{
		"JOB":      "Job",      // case is no slip
		"Jot":      "Job",      // the first of two that are as close
		"Workflo":  "Workflow", // the closer, though it comes later
		"Wrokflow": "Workflow",
		"Wrokflwo": "",
		"Jam":      "", // too many slips for so short a word
		"":         "",
	} {
		got, ok := suggest.Closest(word, choices)
		assert.Equal(t, want, got, word)
		assert.Equal(t, want != "", ok, word)
	}
}

func TestFrom(t *testing.T) {
	choices := []string{"text", "json"}
	assert.Equal(t, "did you mean json? (one of text, json)", suggest.From("jsn", choices))
	assert.Equal(t, "use one of text, json", suggest.From("yaml", choices))
}
