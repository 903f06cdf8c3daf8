package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A batch writes several files, and knows how to take back each step.
type batch struct {
	undos []func() error
}

// write drafts every file before it replaces any, so that a full disk shows while
// there is nothing to put back.
func (b *batch) write(files []File) error {
	drafts := make([]*draft, len(files))
	for i, file := range files {
		drafts[i] = &draft{File: file}
		if err := b.prepare(drafts[i]); err != nil {
			return fmt.Errorf("write %s: %w", file.Name, withoutPath(err))
		}
	}
	for _, d := range drafts {
		if err := d.commit(); err != nil {
			return fmt.Errorf("write %s: %w", d.Name, withoutPath(err))
		}
	}
	return nil
}

func (b *batch) prepare(d *draft) error {
	if err := d.checkUnchanged(); err != nil {
		return err
	}
	if err := b.makeFolder(filepath.Dir(d.Name)); err != nil {
		return err
	}
	b.undos = append(b.undos, d.undo)
	return d.prepare()
}

func (b *batch) makeFolder(name string) error {
	_, err := os.Stat(name)
	if !errors.Is(err, fs.ErrNotExist) || name == filepath.Dir(name) {
		return err
	}
	if err := b.makeFolder(filepath.Dir(name)); err != nil {
		return err
	}
	if err := os.Mkdir(name, 0o777); err != nil {
		return err
	}
	b.undos = append(b.undos, func() error { return os.Remove(name) })
	return nil
}

func (b *batch) undo() error {
	var failures []error
	for _, undo := range slices.Backward(b.undos) {
		failures = append(failures, undo())
	}
	return errors.Join(failures...)
}
