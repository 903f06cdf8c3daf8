package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A File is what [WriteAll] is to put at a name.
type File struct {
	Name    string
	Content []byte
}

// WriteAll is [Write] for several files, and makes the folders that they need. If one
// cannot be written, it takes back the others, and those folders.
func WriteAll(files []File) error {
	var j journal
	for _, file := range files {
		if err := j.write(file); err != nil {
			return j.undo(err)
		}
	}
	return nil
}

// A journal has, for each change that was made, the way to take it back.
type journal []func() error

func (j *journal) write(file File) error {
	if err := j.makeFolder(filepath.Dir(file.Name)); err != nil {
		return err
	}
	restore := restorer(file.Name)
	if err := Write(file.Name, file.Content); err != nil {
		return err
	}
	*j = append(*j, restore)
	return nil
}

// restorer returns the way to make a file again as it is now.
func restorer(name string) func() error {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return func() error { return os.Remove(name) }
	}
	old, err := os.ReadFile(name)
	if err != nil {
		// A file that cannot be read can still be replaced, but not put back.
		return func() error { return err }
	}
	return func() error { return Write(name, old) }
}

func (j *journal) makeFolder(name string) error {
	_, err := os.Stat(name)
	if !errors.Is(err, fs.ErrNotExist) || name == filepath.Dir(name) {
		return err
	}
	if err := j.makeFolder(filepath.Dir(name)); err != nil {
		return err
	}
	if err := os.Mkdir(name, 0o755); err != nil {
		return err
	}
	*j = append(*j, func() error { return os.Remove(name) })
	return nil
}

// undo takes every change back, and returns the error that called for that.
func (j *journal) undo(cause error) error {
	var failures []error
	for _, restore := range slices.Backward(*j) {
		failures = append(failures, restore())
	}
	if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("%w; what was written by then could not all be taken back: %w", cause, err)
	}
	return fmt.Errorf("%w; nothing was written", cause)
}
