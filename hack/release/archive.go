package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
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
	for _, name := range []string{"LICENSE", "README.md", "health/rules.schema.json", "docs/project.schema.json"} {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{name: filepath.Base(name), mode: 0o644, content: content})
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
