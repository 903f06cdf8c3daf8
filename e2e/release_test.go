package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/testutil/manual"
)

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return cluster.Output(t, cmd)
}

func content(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return data
}

// worksAsWritten follows the README and the first page with a program, in the folder that they came in.
func worksAsWritten(t *testing.T, program, dir string) {
	t.Helper()
	require.Contains(t, run(t, t.TempDir(), program, "test"), " passed, 0 failed")

	// The reader has these, and nothing else that this machine may have.
	bin := t.TempDir()
	has := func(name, path string) { require.NoError(t, os.Symlink(path, filepath.Join(bin, name))) }
	has("hookhealth", program)
	for _, name := range []string{"git", "cp", "rm", "cat"} {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		has(name, path)
	}
	env := []string{"PATH=" + bin, "XDG_CACHE_HOME=" + t.TempDir()}
	(&manual.Reader{Dir: dir, Env: env}).Follow(t, manual.Blocks(t, filepath.Join(dir, "README.md"))...)

	said, err := (&manual.Reader{Dir: filepath.Join(dir, "examples"), Env: env}).Shell("hookhealth check")
	require.EqualError(t, err, "exit status 2", said)
	require.Regexp(t, `helm is needed, and is not on the PATH; install it .*\n.*kustomize is needed`, said)

	has("helm", cluster.Env(t, "HELM4_BIN"))
	has("kustomize", cluster.Program(t, "kustomize"))
	(&manual.Reader{Dir: dir, Env: env}).Follow(t, manual.Blocks(t, filepath.Join(dir, "docs/start.md"))...)
}

// This test is not parallel, so that the build of the image finds all compiled.
func TestTheArchive(t *testing.T) {
	name := fmt.Sprintf("hookhealth_1.2.3_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	dirs := []string{t.TempDir(), t.TempDir()}
	for _, dir := range dirs {
		run(t, "..", "make", "dist", "VERSION=1.2.3", "DIST="+dir, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	}
	want := fmt.Sprintf("%x  %s\n", sha256.Sum256(content(t, dirs[0], name)), name)
	require.Equal(t, want, string(content(t, dirs[1], "checksums.txt")), "two builds give the same bytes")

	run(t, dirs[0], "tar", "-xzf", name)
	worksAsWritten(t, filepath.Join(dirs[0], "hookhealth"), dirs[0])
	require.Contains(t, run(t, dirs[0], "./hookhealth", "version"), "hookhealth 1.2.3 ")
}

func TestGoInstallFromAClone(t *testing.T) {
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	dir := t.TempDir()
	// A repository of its own holds the tree as it is now, committed or not.
	origin := filepath.Join(dir, "origin.git")
	run(t, dir, "git", "init", "--quiet", "--bare", origin)
	git := []string{"--git-dir", origin, "--work-tree", root, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"}
	run(t, root, "git", append(git, "add", ".")...)
	run(t, root, "git", append(git, "commit", "--quiet", "--message", "The tree")...)
	run(t, dir, "git", "clone", "--quiet", "file://"+origin, "clone")
	run(t, filepath.Join(dir, "clone"), "env", "GOBIN="+dir, "go", "install", ".")
	worksAsWritten(t, filepath.Join(dir, "hookhealth"), filepath.Join(dir, "clone"))
}

// The image is unpacked as a runtime would, and run with the Deployment's arguments.
func imageRuns(t *testing.T, c *cluster.Cluster) {
	dir, root := t.TempDir(), t.TempDir()
	run(t, "..", "make", "image", "VERSION=1.2.3", "DIST="+dir)
	run(t, dir, "tar", "-xf", "hookhealth_1.2.3_linux_"+runtime.GOARCH+".oci.tar")
	blob := func(d oci.Descriptor) string {
		path := filepath.Join(dir, "blobs", "sha256", d.Digest.Encoded())
		require.Equal(t, d.Digest.Encoded(), fmt.Sprintf("%x", sha256.Sum256(content(t, path))))
		return path
	}
	var index oci.Index
	var manifest oci.Manifest
	var image oci.Image
	require.NoError(t, json.Unmarshal(content(t, dir, "index.json"), &index))
	require.NoError(t, json.Unmarshal(content(t, blob(index.Manifests[0])), &manifest))
	require.NoError(t, json.Unmarshal(content(t, blob(manifest.Config)), &image))
	run(t, root, "tar", "-xzf", blob(manifest.Layers[0]))
	require.Equal(t, "65532:65532", image.Config.User)

	c.InstallArgoCDObjects(t)
	service := newService(t)
	c.Apply(t, service.into(t, manifests(t, "--grace=0s")))
	probes := cluster.FreeAddress(t)
	cluster.Run(t, nil, filepath.Join(root, image.Config.Entrypoint[0]),
		slices.Concat(podArgs(t, c, home), service.flags(), []string{"--health-probe-bind-address=" + probes})...)
	service.mount(t, c, home)
	awaitAdmission(t, c, true)
	cluster.Await(t, released(leak(t, c, c.NewNamespace(t), "gone", "hook", "")), "the release")
	for path := range strings.FieldsSeq("/healthz /readyz") {
		response, err := http.Get("http://" + probes + path)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusOK, response.StatusCode)
	}
}
