// Command release builds hookhealth's archives or its image, for make dist and
// make image. The same source, version and Go give the same bytes.
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var (
	version = flag.String("version", "dev", "the version to stamp")
	out     = flag.String("out", "dist", "the folder to write to")
	image   = flag.Bool("image", false, "build an image for each platform, in place of an archive")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(strings.FieldsFunc(strings.Join(flag.Args(), " "), func(r rune) bool { return r == ' ' || r == ',' })); err != nil {
		log.Fatal(err)
	}
}

func run(platforms []string) error {
	if err := os.MkdirAll(*out, 0o755); err != nil {
		return err
	}
	var checksums strings.Builder
	for _, platform := range platforms {
		goos, arch, ok := strings.Cut(platform, "/")
		if !ok {
			return fmt.Errorf("%q is no platform; write it as linux/amd64", platform)
		}
		binary, err := build(goos, arch)
		if err != nil {
			return err
		}
		pack, name := archive, fmt.Sprintf("hookhealth_%s_%s_%s.tar.gz", *version, goos, arch)
		if *image {
			pack, name = ociImage, fmt.Sprintf("hookhealth_%s_%s_%s.oci.tar", *version, goos, arch)
		}
		content, err := pack(binary, goos, arch)
		if err == nil {
			err = os.WriteFile(filepath.Join(*out, name), content, 0o644)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(content), name)
		log.Print(filepath.Join(*out, name))
	}
	if *image {
		return nil
	}
	return os.WriteFile(filepath.Join(*out, "checksums.txt"), []byte(checksums.String()), 0o644)
}

func build(goos, arch string) (binary []byte, err error) {
	dir, err := os.MkdirTemp("", "hookhealth")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "hookhealth")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", path,
		"-ldflags=-s -w -buildid= -X github.com/hookhealth/hookhealth/internal/cli.release="+*version, ".")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS=", "GOEXPERIMENT=", "GOAMD64=v1", "GOARM64=v8.0", "GOOS="+goos, "GOARCH="+arch), os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("build for %s/%s: %w", goos, arch, err)
	}
	return os.ReadFile(path)
}

func archive(binary []byte, goos, _ string) ([]byte, error) {
	entries := []entry{{"hookhealth", 0o755, binary}}
	if goos == "windows" {
		entries[0].name += ".exe"
	}
	for _, name := range []string{"LICENSE", "README.md", "health/rules.schema.json"} {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{filepath.Base(name), 0o644, content})
	}
	return compress(tarOf(entries...)), nil
}

type entry struct {
	name    string
	mode    int64
	content []byte
}

// tarOf and compress write to memory, which cannot fail.

func tarOf(entries ...entry) []byte {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for _, e := range entries {
		_ = w.WriteHeader(&tar.Header{Name: e.name, Mode: e.mode, Size: int64(len(e.content)), ModTime: time.Unix(0, 0)})
		_, _ = w.Write(e.content)
	}
	_ = w.Close()
	return data.Bytes()
}

func compress(content []byte) []byte {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, _ = w.Write(content)
	_ = w.Close()
	return data.Bytes()
}
