package argocd_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

func TestBoundaries(t *testing.T) {
	for _, row := range []struct {
		name          string
		behavior      argocd.Behavior
		with, without string
	}{
		{"ForceOption", argocd.ForceOption, "2.10.10 2.10 2.11.1 2.11 2.12.0 3.6", "2.9 2.10.9 2.11.0"},
		{"NilHealthPanic", argocd.NilHealthPanic, "2.10.0 2.11.14", "2.9 2.12.0"},
		{"HookFinalizers", argocd.HookFinalizers, "2.14.3 3.0.0 3.6", "2.14.2 2.14.4 2.14"},
		{"PreDeleteHooks", argocd.PreDeleteHooks, "3.3.0 3.6", "3.2"},
		{"DeleteHookLists", argocd.DeleteHookLists, "3.3.3 3.3.5 3.3 3.4.0", "3.2 3.3.0 3.3.2"},
		{"DeleteHooksInSyncs", argocd.DeleteHooksInSyncs, "3.3.5 3.3 3.4.0", "3.3.0 3.3.3 3.3.4"},
		{"DeleteHookDoubles", argocd.DeleteHookDoubles, "3.4.0 3.5.1 3.5", "3.3 3.6.0 3.6"},
		{"ResumedJobsPass", argocd.ResumedJobsPass, "2.8.0 3.5", "3.6.0 3.6"},
		{"LenientResults", argocd.LenientResults, "2.12.0 3.5 3.6", "2.11"},
		{"DeletionMessages", argocd.DeletionMessages, "3.6.0 3.6 3.7", "3.5"},
		{"NilFallsThrough", argocd.NilFallsThrough, "3.6.0 3.6 3.7", "3.5"},
		{"ServerSideApplyDiffs", argocd.ServerSideApplyDiffs, "3.6.0 3.6 3.7", "3.5"},
	} {
		for text := range strings.FieldsSeq(row.with) {
			assert.True(t, version(t, text).Has(row.behavior), "%s on %s", row.name, text)
		}
		for text := range strings.FieldsSeq(row.without) {
			assert.False(t, version(t, text).Has(row.behavior), "%s on %s", row.name, text)
		}
		assert.Equal(t, version(t, "3.6").Has(row.behavior), argocd.Version{}.Has(row.behavior), row.name)
	}
}

func TestOnlyFullKeepsThePatch(t *testing.T) {
	for _, row := range []struct{ text, short, full string }{
		{"3.3", "3.3", "3.3"},
		{"3.3.0", "3.3", "3.3.0"},
		{"v2.10.10", "2.10", "2.10.10"},
		{"v3.6.7+abc123", "3.6", "3.6.7"},
		{"3.6.0-rc1", "3.6", "3.6.0"},
	} {
		v := version(t, row.text)
		assert.Equal(t, row.short, v.String())
		assert.Equal(t, row.full, v.Full())
		assert.Equal(t, v, version(t, v.Full()))
	}
	assert.Equal(t, "3.6", argocd.Version{}.String())
	assert.Equal(t, "3.6", argocd.Version{}.Full())
}

func TestCompareMinorGoesByNumbersAndIgnoresPatches(t *testing.T) {
	assert.Negative(t, version(t, "2.9.22").CompareMinor(version(t, "2.10.0")))
	assert.Positive(t, version(t, "3.0").CompareMinor(version(t, "2.14")))
	assert.Zero(t, version(t, "3.5.0").CompareMinor(version(t, "3.5")))
	assert.Positive(t, version(t, "3.40").CompareMinor(argocd.Version{}))
}
