package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// checkouts returns a source for each known minor, with the scripts that foldersOf names.
func checkouts(t *testing.T, foldersOf func(minor string) []string) []string {
	t.Helper()
	var dirs []string
	for _, minor := range knownMinors() {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "VERSION"), []byte(minor+".1\n"), 0o644))
		for _, folder := range foldersOf(minor) {
			folder = filepath.Join(dir, "resource_customizations", folder)
			require.NoError(t, os.MkdirAll(folder, 0o755))
			require.NoError(t, os.WriteFile(filepath.Join(folder, "health.lua"), nil, 0o644))
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

func TestACheckThatLeavesAndReturnsHasTwoRows(t *testing.T) {
	dirs := checkouts(t, func(minor string) []string {
		if minor == "2.10" {
			return []string{"a.io/_", "b.io/Stays"}
		}
		return []string{"a.io/_", "b.io/Stays", "c.io/Returns"}
	})
	slices.Reverse(dirs)
	sources, err := openAll(dirs)
	require.NoError(t, err)
	assert.Equal(t, []*row{
		{"a.io/*", "3.1", ""}, {"b.io/Stays", "2.8", ""}, {"c.io/Returns", "2.8", "2.9"}, {"c.io/Returns", "2.11", ""},
	}, rowsOf(sources))
}

func TestEachMinorIsNeededOnce(t *testing.T) {
	dirs := checkouts(t, func(string) []string { return []string{"a.io/A"} })
	for _, given := range [][]string{dirs[1:], append(dirs, dirs[0])} {
		_, err := openAll(given)
		assert.ErrorContains(t, err, "need one source for each of")
	}
}

// This fails when package argocd learns of a minor that the table has not been made for.
func TestTheTableWasMadeFromEveryKnownMinor(t *testing.T) {
	table, err := os.ReadFile("../../internal/argocd/builtin_gen.go")
	require.NoError(t, err)
	for _, minor := range knownMinors() {
		assert.Contains(t, string(table), "//   - "+minor+".")
	}
	assert.Equal(t, argocd.Oldest().String(), knownMinors()[0])
	assert.Contains(t, knownMinors(), argocd.Version{}.String())
}
