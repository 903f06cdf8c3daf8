// Package manual does what a reader of the manual does, so that tests can hold each page to its word.
package manual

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
)

// A Block is a fenced block of a page.
type Block struct{ Language, Text string }

var (
	fenced      = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileHeading = regexp.MustCompile(`^# (Add to )?(\S+)\n`)
	changeDir   = regexp.MustCompile(`^cd (\S+)$`)
	// failure is what a command prints if, and only if, its exit code is not 0.
	failure = regexp.MustCompile(`: error: |: warning: |CRASH|\b[1-9]\d* changed,|(?m:^\w+ failed: )`)
)

// Blocks returns those of a page, in order.
func Blocks(t *testing.T, page string) (blocks []Block) {
	t.Helper()
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	for _, match := range fenced.FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, Block{Language: match[1], Text: match[2]})
	}
	return blocks
}

// A Reader is somebody at a shell.
type Reader struct {
	// Dir is their working folder, which a command of cd alone changes.
	Dir string
	// Env is laid over the test's own.
	Env []string
}

// Follow saves each YAML block whose first line names a file, as "# NAME" or "# Add to NAME", and runs each console block.
func (r *Reader) Follow(t *testing.T, blocks ...Block) {
	t.Helper()
	for _, block := range blocks {
		if heading := fileHeading.FindStringSubmatch(block.Text); block.Language == "yaml" && heading != nil {
			r.save(t, heading[2], block.Text, heading[1] != "")
		}
		if block.Language == "console" {
			for _, step := range strings.Split("\n"+block.Text, "\n$ ")[1:] {
				command, want, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
				r.run(t, command, want)
			}
		}
	}
}

func (r *Reader) save(t *testing.T, name, text string, adds bool) {
	t.Helper()
	path := filepath.Join(r.Dir, name)
	if adds {
		earlier, err := os.ReadFile(path)
		require.NoError(t, err)
		text = string(earlier) + text
	}
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
}

// run compares a command's two streams with what the page shows, where a line of "..." stands for any number of lines.
func (r *Reader) run(t *testing.T, command, want string) {
	t.Helper()
	if to := changeDir.FindStringSubmatch(command); to != nil {
		r.Dir = filepath.Join(r.Dir, to[1])
		require.DirExists(t, r.Dir)
		return
	}
	got, err := r.Shell(command)
	assert.Regexp(t, "^"+strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`+"\n", `(?s:.*)`)+"$", got, command)
	assert.Equal(t, failure.MatchString(got), err != nil, "the exit code of %s", command)
}

// gitSettings stand in for the reader's own.
var gitSettings = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_AUTHOR_NAME=reader", "GIT_AUTHOR_EMAIL=reader@example.com",
	"GIT_COMMITTER_NAME=reader", "GIT_COMMITTER_EMAIL=reader@example.com",
}

// Shell runs a command line, and returns its two streams.
func (r *Reader) Shell(command string) (string, error) {
	shell := exec.Command("sh", "-c", command)
	shell.Dir, shell.Env = r.Dir, slices.Concat(os.Environ(), gitSettings, r.Env)
	output, err := shell.CombinedOutput()
	return string(output), err
}
