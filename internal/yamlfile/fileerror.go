package yamlfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/hookhealth/hookhealth/internal/suggest"
)

// FileError words an error in reading a file as "name: cause; what to do".
func FileError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	var advice string
	switch {
	case name == "":
		return fmt.Errorf(`"": %w; name a file, or set the variable that was to name one`, err)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		advice = adviceOnMissing(name)
	case errors.Is(err, syscall.EISDIR):
		advice = "name a file in it"
	case errors.Is(err, fs.ErrPermission):
		advice = "let your user read it"
	default:
		return fmt.Errorf("%s: %w", name, err)
	}
	return fmt.Errorf("%s: %w; %s", name, err, advice)
}

func adviceOnMissing(name string) string {
	if name == "-" {
		return "standard input cannot be used here, so name a file or a folder"
	}
	if _, err := os.Readlink(name); err == nil {
		return "it is a link that leads nowhere, so mend or remove it"
	}
	if meant, ok := nearestPath(filepath.Clean(name)); ok && meant != filepath.Clean(name) {
		return "did you mean " + meant + "?"
	}
	return "correct the path, or create the file"
}

// nearestPath returns a path that exists, each part of which is at most a slip away from that of another.
func nearestPath(path string) (string, bool) {
	if _, err := os.Stat(path); err == nil || path == filepath.Dir(path) {
		return path, err == nil
	}
	dir, ok := nearestPath(filepath.Dir(path))
	if !ok {
		return "", false
	}
	entries, _ := os.ReadDir(dir) // What cannot be listed gives no hint.
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	name, ok := suggest.Closest(filepath.Base(path), names)
	return filepath.Join(dir, name), ok
}
