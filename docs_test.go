package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	actionArgs   = regexp.MustCompile(`(?m)^\s+args: (.*)$`)
	localLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
)

// TestTheCommandsInTheDocsRun runs each "$" line in a console block, and compares
// what follows it. A line of "..." stands for any number of lines.
func TestTheCommandsInTheDocsRun(t *testing.T) {
	bin := t.TempDir()
	for _, page := range []string{"README.md", "examples/README.md"} {
		blocks := consoleBlock.FindAllStringSubmatch(read(t, page), -1)
		require.NotEmpty(t, blocks, page)
		for _, block := range blocks {
			for _, step := range strings.Split("\n"+block[1], "\n$ ")[1:] {
				command, want, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
				shell := exec.Command("sh", "-c", command)
				shell.Dir = filepath.Dir(page)
				shell.Env = append(os.Environ(), "GOBIN="+bin, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
				got, err := shell.CombinedOutput()
				assert.Regexp(t, "^"+strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`+"\n", `(?s:.*)`)+"$", string(got), command)
				assert.Equal(t, strings.Contains(want, ": error: ") || strings.Contains(want, "CRASH"), err != nil, command)
			}
		}
	}
}

// The README's second command is the one that is running this test.
func TestTheFirstCommandsWork(t *testing.T) {
	commands := regexp.MustCompile("```sh\n([^#]+)#.*\n([^#]+)#").FindStringSubmatch(read(t, "README.md"))
	require.Len(t, commands, 3)
	patch, err := exec.Command("sh", "-c", commands[1]).Output()
	require.NoError(t, err)
	assert.Equal(t, read(t, "deploy/argocd-cm.patch.yaml"), string(patch))
	assert.Contains(t, read(t, ".ci/run"), "\n"+strings.TrimSpace(commands[2])+"\n")
}

func TestTheExampleCIJobPasses(t *testing.T) {
	steps := actionArgs.FindAllStringSubmatch(read(t, "examples/.github/workflows/check.yaml"), -1)
	require.NotEmpty(t, steps)
	t.Chdir("examples")
	for _, step := range steps {
		var output strings.Builder
		assert.Zero(t, cli.Run(strings.Fields(step[1]), nil, &output, &output), output.String())
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	for _, page := range append(pages, "README.md") {
		for _, link := range localLink.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			require.NoError(t, err, page)
			if link[2] != "" {
				assert.Regexp(t, `(?im)^#+ `+strings.ReplaceAll(link[2], "-", "[ -]")+"$", read(t, target), "%s: %s", page, link[0])
			}
		}
	}
}
