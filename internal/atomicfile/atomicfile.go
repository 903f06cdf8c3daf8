// Package atomicfile replaces files whole or not at all.
package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrChanged is returned by [Replace] and [CheckUnchanged] for a file that someone else has written.
var ErrChanged = errors.New("the file changed since it was read, so it is left as it is; run the command again")

// Write replaces the named file, keeping its mode and owner, or creates it. A
// symbolic link stays, and its target is replaced.
func Write(name string, content []byte) error {
	return write(name, content, func() error { return nil })
}

// Replace is [Write] for a file that has been read, and must still hold old. Editors
// take no lock, so it looks at the last moment, when the new file is ready.
func Replace(name string, old, content []byte) error {
	return write(name, content, func() error { return CheckUnchanged(name, old) })
}

// CheckUnchanged returns [ErrChanged] if a file no longer holds old.
func CheckUnchanged(name string, old []byte) error {
	now, err := os.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ErrChanged
	case err != nil:
		return err
	case !bytes.Equal(now, old):
		return ErrChanged
	}
	return nil
}

func write(name string, content []byte, mayReplace func() error) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	// A file that cannot be examined is taken as new, and creating it reports the fault.
	existing, _ := os.Stat(name)
	if existing != nil && !existing.Mode().IsRegular() {
		return fmt.Errorf("write %s: not a regular file", name)
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".hookhealth-*")
	if err != nil {
		// Unwrapping drops the temporary file's name, which means nothing to the user.
		return fmt.Errorf("write %s: %w", name, errors.Unwrap(err))
	}
	mode, hasOwner := fs.FileMode(0o644), true
	if existing != nil {
		// The owner goes first, because changing it clears some bits of the mode.
		mode, hasOwner = existing.Mode(), keepOwner(temp, existing)
	}
	_, err = temp.Write(content)
	err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close())
	if err == nil {
		err = mayReplace()
	}
	if err == nil && !hasOwner {
		return overwrite(name, content, temp.Name())
	}
	if err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", name, errors.Join(err, os.Remove(temp.Name())))
	}
	return nil
}

// overwrite writes into a file that belongs to someone else, as a CI job's checkout
// may, since a new file could not be given that owner. The spare file has the same
// content, and stays if the write fails halfway.
func overwrite(name string, content []byte, spare string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return fmt.Errorf("write %s: %w", name, errors.Join(errors.Unwrap(err), os.Remove(spare)))
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Sync(), file.Close())
	if err != nil {
		return fmt.Errorf("write %s: %w; its whole new content is in %s", name, err, spare)
	}
	return os.Remove(spare)
}
