// Package gitrepo makes Git repositories for tests.
package gitrepo

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// URL is that of each repository's origin. Nothing answers there.
const URL = "https://git.example.com/shop.git"

// Files has the content of each, by its path. An empty one is to be removed.
type Files map[string]string

// A Repo is a checkout that lasts as long as its test.
type Repo struct {
	Dir string
	t   testing.TB
}

// New commits some files to the branch main, and switches to another.
func New(t testing.TB, files Files) Repo {
	t.Helper()
	r := Repo{Dir: t.TempDir(), t: t}
	r.Git("init", "--initial-branch=main")
	r.Git("remote", "add", "origin", URL)
	r.Commit("Start", files)
	r.Git("switch", "--create", "topic")
	return r
}

// Git runs a command that must succeed, whatever the user's own settings are.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = r.Dir, []string{"PATH=" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	require.NoError(r.t, err, "%s\n%s", cmd, out)
	return strings.TrimSpace(string(out))
}

// Write changes the working tree.
func (r Repo) Write(files Files) {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Dir, name)
		if content == "" {
			require.NoError(r.t, os.RemoveAll(path))
			continue
		}
		require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(r.t, os.WriteFile(path, []byte(content), 0o600))
	}
}

// Commit writes some files, and commits all that there is.
func (r Repo) Commit(message string, files Files) {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message", message)
}
