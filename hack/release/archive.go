package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// archive returns a gzipped tar file of the binary and the files that go with it.
func archive(binary []byte, p platform) ([]byte, error) {
	program := entry{name: "hookhealth", mode: 0o755, content: binary}
	if p.os == "windows" {
		program.name += ".exe"
	}
	entries := []entry{program}
	add := func(file, name string) error {
		content, err := os.ReadFile(file)
		entries = append(entries, entry{name: name, mode: 0o644, content: content})
		return err
	}
	for _, file := range []string{"LICENSE", "README.md", "CHANGELOG.md", "health/rules.schema.json", "docs/project.schema.json"} {
		if err := add(file, filepath.Base(file)); err != nil {
			return nil, err
		}
	}
	// With these, the README's commands and links work where the archive is unpacked.
	for _, folder := range []string{"docs", "examples", "deploy"} {
		err := filepath.WalkDir(folder, func(file string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() {
				return err
			}
			return add(file, filepath.ToSlash(file))
		})
		if err != nil {
			return nil, err
		}
	}
	return compress(tarOf(entries...)), nil
}

// An entry is a file in a tar file.
type entry struct {
	name    string
	mode    int64
	content []byte
}

// tarOf gives every entry the same time, so that the bytes never vary. It ignores
// errors because writing to memory cannot fail.
func tarOf(entries ...entry) []byte {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for _, e := range entries {
		header := tar.Header{Name: e.name, Mode: e.mode, Size: int64(len(e.content)), ModTime: time.Unix(0, 0)}
		_ = w.WriteHeader(&header)
		_, _ = w.Write(e.content)
	}
	_ = w.Close()
	return data.Bytes()
}

// compress gzips content, also in memory.
func compress(content []byte) []byte {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, _ = w.Write(content)
	_ = w.Close()
	return data.Bytes()
}
