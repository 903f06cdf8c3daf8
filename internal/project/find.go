package project

import (
	"fmt"
	"os"
	"path/filepath"
)

const misspeltName = ".hookhealth.yml"

// Find returns the path of the nearest project file, or "" if there is none. It looks
// in the working folder and then above it, and stops at the root of a Git repository.
func Find() (string, error) {
	// The path stays relative, so that messages are short and CI can place its annotations.
	for dir := "."; ; dir = filepath.Join(dir, "..") {
		file := filepath.Join(dir, FileName)
		misspelt := filepath.Join(dir, misspeltName)
		switch {
		case exists(file):
			return file, nil
		case exists(misspelt):
			return "", fmt.Errorf("%s would not be read; rename it to %s", misspelt, FileName)
		case exists(filepath.Join(dir, ".git")), isTop(dir):
			return "", nil
		}
	}
}

// exists is also true of a broken link, which must give an error when it is read.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isTop reports whether a folder has no parent, or none that can be entered.
func isTop(dir string) bool {
	self, selfErr := os.Stat(dir)
	parent, parentErr := os.Stat(filepath.Join(dir, ".."))
	return selfErr != nil || parentErr != nil || os.SameFile(self, parent)
}
