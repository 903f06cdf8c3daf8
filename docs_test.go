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
	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	anyBlock     = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	fileHeading  = regexp.MustCompile(`^# (Add to )?(\S+)\n`)
	failure      = regexp.MustCompile(`: error: |CRASH|\b[1-9]\d* changed,|merge failed`)
	actionArgs   = regexp.MustCompile(`(?m)^\s+args: (.*)$`)
	localLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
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

// runConsole runs each "$" line of a console block in dir, and compares what follows
// it. A line of "..." stands for any number of lines.
func runConsole(t *testing.T, dir, block string) {
	t.Helper()
	for _, step := range strings.Split("\n"+block, "\n$ ")[1:] {
		command, want, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
		shell := exec.Command("sh", "-c", command)
		shell.Dir = dir
		got, err := shell.CombinedOutput()
		assert.Regexp(t, "^"+strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`+"\n", `(?s:.*)`)+"$", string(got), command)
		assert.Equal(t, failure.MatchString(want), err != nil, command)
	}
}

func TestTheCommandsInTheDocsRun(t *testing.T) {
	install(t)
	for dir, pages := range map[string][]string{
		".":                       {"README.md"},
		"examples":                {"examples/README.md", "docs/project.md"},
		"docs/samples/repository": {"docs/apps.md"},
		"docs/samples": {
			"docs/installing.md", "docs/writing.md", "docs/testing.md", "docs/eval.md", "docs/compare.md", "docs/plan.md",
		},
	} {
		for _, page := range pages {
			blocks := consoleBlock.FindAllStringSubmatch(read(t, page), -1)
			require.NotEmpty(t, blocks, page)
			for _, block := range blocks {
				runConsole(t, dir, block[1])
			}
		}
	}
}

func TestTheReviewOfTheSampleChangeIsAsShown(t *testing.T) {
	install(t)
	repo := gitrepo.New(t, nil)
	require.NoError(t, os.CopyFS(repo.Dir, os.DirFS("docs/samples/change")))
	repo.Commit("Add the sample", nil)
	repo.Git("branch", "--force", "main")
	page := read(t, "docs/changes.md")
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		runConsole(t, repo.Dir, block[1])
	}
	assert.Contains(t, page, regexp.MustCompile("(?s)```text\n(1 of 3.*?)```").FindStringSubmatch(read(t, "README.md"))[1])
}

// This does what a reader does, in order: it saves each YAML block under the name in
// its first line, and runs each console block.
func TestTheTutorialWorks(t *testing.T) {
	install(t)
	blocks := anyBlock.FindAllStringSubmatch(read(t, "docs/tutorial.md"), -1)
	require.NotEmpty(t, blocks)
	t.Chdir(t.TempDir())
	for _, block := range blocks {
		language, text := block[1], block[2]
		if language == "console" {
			runConsole(t, ".", text)
			continue
		}
		heading := fileHeading.FindStringSubmatch(text)
		require.NotNil(t, heading, "this block names no file:\n%s", text)
		adds, name := heading[1] != "", heading[2]
		if adds {
			text = read(t, name) + text
		}
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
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
