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

	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
	"github.com/hookhealth/hookhealth/internal/testutil/manual"
)

var localLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)

// install builds hookhealth as the README says, and puts it on the test's path.
func install(t *testing.T) {
	t.Helper()
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := exec.Command("go", "install", ".").CombinedOutput()
	require.NoError(t, err, string(output))
}

func TestTheCommandsInTheDocsRun(t *testing.T) {
	install(t)
	elsewhere := map[string]string{
		"project.md": "examples", "apps.md": "docs/samples/repository", "tutorial.md": "", "changes.md": "",
		"builtin.md": "", "doctor.md": "", "operating.md": "", "controller.md": "", "troubleshooting.md": "",
	}
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	for _, page := range pages {
		from, isElsewhere := elsewhere[filepath.Base(page)]
		if !isElsewhere {
			from = "docs/samples"
		}
		if from != "" {
			t.Run(filepath.Base(page), func(t *testing.T) {
				reader := manual.Reader{Dir: t.TempDir()}
				require.NoError(t, os.CopyFS(reader.Dir, os.DirFS(from)))
				reader.Follow(t, manual.Blocks(t, page)...)
			})
		}
	}
	(&manual.Reader{Dir: "."}).Follow(t, manual.Blocks(t, "README.md")...)
	(&manual.Reader{Dir: t.TempDir()}).Follow(t, manual.Blocks(t, "docs/tutorial.md")...)
}

func TestTheReviewOfTheSampleChangeIsAsShown(t *testing.T) {
	install(t)
	repo := gitrepo.New(t, nil)
	require.NoError(t, os.CopyFS(repo.Dir, os.DirFS("docs/samples/change")))
	repo.Commit("Add the sample", nil)
	repo.Git("branch", "--force", "main")
	page := read(t, "docs/changes.md")
	(&manual.Reader{Dir: repo.Dir}).Follow(t, manual.Blocks(t, "docs/changes.md")...)
	assert.Contains(t, page, regexp.MustCompile("(?s)```text\n(1 of 3.*?)```").FindStringSubmatch(read(t, "README.md"))[1])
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
