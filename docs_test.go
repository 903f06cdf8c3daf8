package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/testutil/manual"
)

// install builds hookhealth as the README says, and puts it on the test's path.
func install(t *testing.T) {
	t.Helper()
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := exec.Command("go", "install", ".").CombinedOutput()
	require.NoError(t, err, string(output))
}

// writtenPages returns all of the manual but the generated references.
func writtenPages(t *testing.T) []string {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	return append(pages, "README.md", "CHANGELOG.md", "examples/README.md")
}

// These need Helm or a cluster, so the tests in e2e follow them.
var followedInE2E = []string{"start.md", "controller.md", "troubleshooting.md"}

func TestTheCommandsInTheDocsRun(t *testing.T) {
	install(t)
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	for _, page := range pages {
		if slices.Contains(followedInE2E, filepath.Base(page)) {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			top := t.TempDir()
			reader := manual.Reader{Dir: filepath.Join(top, "docs/samples")}
			require.NoError(t, os.CopyFS(reader.Dir, os.DirFS("docs/samples")))
			// This page goes on where the README ends.
			if filepath.Base(page) == "changes.md" {
				reader.Dir = top
				reader.Follow(t, manual.Blocks(t, "README.md")...)
			}
			reader.Follow(t, manual.Blocks(t, page)...)
		})
	}
}

// The changelog's commands are for installs that today's program cannot make.
func TestNoCommandStandsWhereNoTestRunsIt(t *testing.T) {
	for _, page := range slices.DeleteFunc(writtenPages(t), func(page string) bool { return page == "CHANGELOG.md" }) {
		for _, block := range manual.Blocks(t, page) {
			assert.Contains(t, []string{"console", "yaml", "go", "text"}, block.Language, page)
			if block.Language == "text" {
				assert.NotRegexp(t, `(?m)^(\$ |hookhealth\b)|: (error|warning): `, block.Text, page)
			}
		}
	}
	assert.Contains(t, read(t, "README.md"), "`make test`")
	assert.Contains(t, read(t, ".ci/run"), "\nmake test\n")
}

func TestTheManualIsShort(t *testing.T) {
	words := 0
	for _, page := range writtenPages(t) {
		words += len(strings.Fields(read(t, page)))
	}
	assert.LessOrEqual(t, words, 20_000)
}

var (
	localLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	// GitHub leaves these out of a heading's anchor.
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	references, err := filepath.Glob("docs/reference/*.md")
	require.NoError(t, err)
	for _, page := range append(writtenPages(t), references...) {
		for _, link := range localLink.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); assert.NoError(t, err, page) && link[2] != "" {
				assert.True(t, slices.Contains(anchors(t, target), link[2]), "%s: %s", page, link[0])
			}
		}
	}
}

func anchors(t *testing.T, page string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(read(t, page), -1) {
		all = append(all, strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(match[1], "")), " ", "-"))
	}
	return all
}
