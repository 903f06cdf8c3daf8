package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fakeRelease ships a line of text in place of a binary, which takes long to build.
func fakeRelease(t *testing.T) release {
	t.Helper()
	t.Chdir("../..")
	build := func(p platform, version string) ([]byte, error) {
		return fmt.Appendf(nil, "%s for %s/%s", version, p.os, p.arch), nil
	}
	return release{version: "v1.2.3", out: t.TempDir(), build: build}
}

func read(t *testing.T, r release, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(r.out, name))
	require.NoError(t, err)
	return content
}

func gunzip(t *testing.T, content []byte) []byte {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(content))
	require.NoError(t, err)
	plain, err := io.ReadAll(r)
	require.NoError(t, err)
	return plain
}

func untar(t *testing.T, content []byte) map[string]entry {
	t.Helper()
	entries := map[string]entry{}
	r := tar.NewReader(bytes.NewReader(content))
	for {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return entries
		}
		require.NoError(t, err)
		assert.Zero(t, header.ModTime.Unix(), "a real time would make each build differ")
		content, err := io.ReadAll(r)
		require.NoError(t, err)
		entries[header.Name] = entry{name: header.Name, mode: header.Mode, content: content}
	}
}

func TestArchives(t *testing.T) {
	r := fakeRelease(t)
	require.NoError(t, r.run(splitList([]string{"linux/arm64, windows/amd64"})))
	const linux, windows = "hookhealth_v1.2.3_linux_arm64.tar.gz", "hookhealth_v1.2.3_windows_amd64.tar.gz"

	files := untar(t, gunzip(t, read(t, r, linux)))
	assert.Subset(t, slices.Collect(maps.Keys(files)), []string{
		"LICENSE", "README.md", "hookhealth", "project.schema.json", "rules.schema.json", "docs/start.md", "examples/.hookhealth.yaml",
	})
	assert.Equal(t, entry{name: "hookhealth", mode: 0o755, content: []byte("v1.2.3 for linux/arm64")}, files["hookhealth"])
	assert.Contains(t, untar(t, gunzip(t, read(t, r, windows))), "hookhealth.exe")

	want := fmt.Sprintf("%x  %s\n%x  %s\n", sha256.Sum256(read(t, r, linux)), linux, sha256.Sum256(read(t, r, windows)), windows)
	assert.Equal(t, want, string(read(t, r, "checksums.txt")))
}

func TestImage(t *testing.T) {
	r := fakeRelease(t)
	r.image = true
	require.NoError(t, r.run([]string{"linux/arm64"}))
	assert.NoFileExists(t, filepath.Join(r.out, "checksums.txt"))

	files := untar(t, read(t, r, "hookhealth_v1.2.3_linux_arm64.oci.tar"))
	assert.JSONEq(t, `{"imageLayoutVersion": "1.0.0"}`, string(files[oci.ImageLayoutFile].content))
	blob := func(d oci.Descriptor) []byte {
		content := files["blobs/sha256/"+d.Digest.Encoded()].content
		require.Equal(t, d.Digest, digest.FromBytes(content))
		require.Len(t, content, int(d.Size))
		return content
	}

	var index oci.Index
	require.NoError(t, json.Unmarshal(files[oci.ImageIndexFile].content, &index))
	require.Len(t, index.Manifests, 1)
	assert.Equal(t, &oci.Platform{OS: "linux", Architecture: "arm64"}, index.Manifests[0].Platform)
	assert.Equal(t, "v1.2.3", index.Manifests[0].Annotations[oci.AnnotationRefName])

	var manifest oci.Manifest
	require.NoError(t, json.Unmarshal(blob(index.Manifests[0]), &manifest))
	require.Len(t, manifest.Layers, 1)
	layer := gunzip(t, blob(manifest.Layers[0]))
	program := entry{name: "hookhealth", mode: 0o755, content: []byte("v1.2.3 for linux/arm64")}
	assert.Equal(t, map[string]entry{"hookhealth": program}, untar(t, layer))

	var image oci.Image
	require.NoError(t, json.Unmarshal(blob(manifest.Config), &image))
	assert.Equal(t, []digest.Digest{digest.FromBytes(layer)}, image.RootFS.DiffIDs)
	assert.Equal(t, []string{"/hookhealth"}, image.Config.Entrypoint)
	assert.Equal(t, "65532:65532", image.Config.User)
}

func TestAFaultEndsTheRelease(t *testing.T) {
	r := fakeRelease(t)
	require.EqualError(t, r.run([]string{"linux"}), `"linux" is no platform; write it as linux/amd64`)

	broken := errors.New("it does not compile")
	r.build = func(platform, string) ([]byte, error) { return nil, broken }
	require.ErrorIs(t, r.run([]string{"linux/amd64"}), broken)
	assert.NoFileExists(t, filepath.Join(r.out, "checksums.txt"))
}

// This builds a tiny module with the real one's name, so that it is quick.
func TestGoBuildStampsTheVersion(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"go.mod":              "module github.com/hookhealth/hookhealth\n",
		"main.go":             `package main; import "github.com/hookhealth/hookhealth/internal/cli"; func main() { cli.Run() }`,
		"internal/cli/cli.go": `package cli; var release string; func Run() { print(release) }`,
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
	}
	binary, err := goBuild(platform{os: runtime.GOOS, arch: runtime.GOARCH}, "v1.2.3")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("built", binary, 0o755))

	printed, err := exec.Command("./built").CombinedOutput()
	require.NoError(t, err)
	assert.Equal(t, "v1.2.3", string(printed))
}
