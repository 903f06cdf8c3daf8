// Package atomicfile is the one way in which hookhealth writes files: whole or not at
// all, and never over a change that it has not seen. Start with [Write].
package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
)

// ErrChanged is returned by [Write] for a file that someone else has written.
var ErrChanged = errors.New("the file changed since it was read, so run the command again")

var errNotRegular = errors.New("not a regular file")

// A File is what [Write] is to put at a name.
type File struct {
	Name string
	// Old is what the file held when it was read, and is empty if there was none.
	Old     []byte
	Content []byte
}

// Replacing reads what is at a name now, and returns the File that puts content there.
func Replacing(name string, content []byte) (File, error) {
	old, err := read(name)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, withoutPath(err))
	}
	return File{Name: name, Old: old, Content: content}, nil
}

// Write writes all the files, with the folders that they need, or else changes nothing.
// A file keeps its mode and owner, and a new one gets what the umask allows. A symbolic
// link stays, and its target is replaced. Ctrl-C takes effect once Write is done.
func Write(files ...File) error {
	defer holdSignals()()
	var b batch
	err := b.write(files)
	if err == nil {
		return nil
	}
	if undoErr := b.undo(); undoErr != nil {
		return fmt.Errorf("%w; what was written by then could not all be taken back: %w", err, undoErr)
	}
	return fmt.Errorf("%w; nothing was written", err)
}

// holdSignals keeps back a signal that would end the process, until release is called.
func holdSignals() (release func()) {
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return func() {
		signal.Stop(held)
		if len(held) == 0 {
			return
		}
		if self, err := os.FindProcess(os.Getpid()); err == nil {
			// Windows cannot send it again, and there the command runs to its end.
			_ = self.Signal(<-held)
		}
	}
}

// checkUnchanged lets a file hold its new content too, since two names may lead to it.
func (f File) checkUnchanged() error {
	now, err := read(f.Name)
	if err == nil && !bytes.Equal(now, f.Old) && !bytes.Equal(now, f.Content) {
		return ErrChanged
	}
	return err
}

// read returns nothing for a name that is free.
func read(name string) ([]byte, error) {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// A broken link would be lost, and opening a named pipe could wait for ever.
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	return os.ReadFile(name)
}

// withoutPath drops the name in an error, which may be that of a temporary file.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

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
