package atomicfile

import (
	"os"
	"testing"
)

// BeforeRename has act called each time that a draft is about to take a file's place.
func BeforeRename(t *testing.T, act func()) {
	rename = func(from, to string) error {
		act()
		return os.Rename(from, to)
	}
	t.Cleanup(func() { rename = os.Rename })
}

// WriteInPlace commits a file as if it were another user's, and its draft had taken
// the last room on the disk.
func WriteInPlace(file File) error {
	d := draft{File: file, target: file.Name, inPlace: true}
	return d.commit()
}
