// Command release builds hookhealth's archives or its image, for make dist and
// make image. The same source, version and Go give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
)

func main() {
	r := release{build: goBuild}
	flag.StringVar(&r.version, "version", "dev", "the version to stamp")
	flag.StringVar(&r.out, "out", "dist", "the folder to write to")
	flag.BoolVar(&r.image, "image", false, "build an image for each platform, in place of an archive")
	flag.Parse()

	log.SetFlags(0)
	if err := r.run(splitList(flag.Args())); err != nil {
		log.Fatal(err)
	}
}

// splitList returns the words in args, which spaces or commas may separate.
func splitList(args []string) []string {
	return strings.FieldsFunc(strings.Join(args, " "), func(r rune) bool { return r == ' ' || r == ',' })
}

// A release says what to make, and where to put it.
type release struct {
	version string
	out     string
	image   bool
	build   func(p platform, version string) (binary []byte, err error)
}

type platform struct{ os, arch string }

// run writes one file for each platform and, for archives, their checksums.
func (r release) run(platforms []string) error {
	var checksums strings.Builder
	for _, text := range platforms {
		goos, arch, ok := strings.Cut(text, "/")
		if !ok {
			return fmt.Errorf("%q is no platform; write it as linux/amd64", text)
		}
		name, content, err := r.pack(platform{os: goos, arch: arch})
		if err != nil {
			return err
		}
		if err := r.write(name, content); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(content), name)
	}
	if r.image {
		return nil
	}
	return r.write("checksums.txt", []byte(checksums.String()))
}

func (r release) write(name string, content []byte) error {
	file, err := atomicfile.Replacing(filepath.Join(r.out, name), content)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(file); err != nil {
		return err
	}
	log.Print(file.Name)
	return nil
}

// pack builds the binary for a platform, and returns the file that it ships in.
func (r release) pack(p platform) (name string, content []byte, err error) {
	binary, err := r.build(p, r.version)
	if err != nil {
		return "", nil, err
	}
	stem := fmt.Sprintf("hookhealth_%s_%s_%s", r.version, p.os, p.arch)
	if r.image {
		content, err = ociImage(binary, p, r.version)
		return stem + ".oci.tar", content, err
	}
	content, err = archive(binary, p)
	return stem + ".tar.gz", content, err
}

// goBuild compiles the package in the working folder. Its flags and environment
// keep everything about the machine and the checkout out of the binary.
func goBuild(p platform, version string) (binary []byte, err error) {
	dir, err := os.MkdirTemp("", "hookhealth")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	path := filepath.Join(dir, "hookhealth")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", path,
		"-ldflags=-s -w -buildid= -X github.com/hookhealth/hookhealth/internal/cli.release="+version, ".")
	cmd.Env = append(os.Environ(),
		"CGO_ENABLED=0", "GOFLAGS=", "GOEXPERIMENT=", "GOAMD64=v1", "GOARM64=v8.0",
		"GOOS="+p.os, "GOARCH="+p.arch,
	)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("build for %s/%s: %w", p.os, p.arch, err)
	}
	return os.ReadFile(path)
}
