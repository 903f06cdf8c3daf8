package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A draft is a file's new content, in a temporary file beside it.
type draft struct {
	File
	// target is where Name leads, and temp is "" unless the temporary file exists.
	target, temp string
	isNew        bool
	// inPlace is set for a file that belongs to someone else, as a CI job's checkout
	// may, since a new file could not be given that owner.
	inPlace bool
	// isCommitted is set once the target holds Content.
	isCommitted bool
	// isTorn is set if a write in place failed, and so did putting Old back.
	isTorn bool
}

// rename is where tests act in the middle of a write.
var rename = os.Rename

func (d *draft) prepare() error {
	d.target = d.Name
	if target, err := filepath.EvalSymlinks(d.Name); err == nil {
		d.target = target
	}
	existing, err := os.Stat(d.target)
	d.isNew = err != nil
	// The draft of a private file must not be readable, even for a moment.
	mode := fs.FileMode(0o600)
	if d.isNew {
		mode = 0o666
	}
	name := filepath.Join(filepath.Dir(d.target), ".hookhealth-"+rand.Text())
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	d.temp = name
	if !d.isNew {
		// The owner goes first, because changing it clears some bits of the mode.
		d.inPlace = !keepOwner(temp, existing)
		if !d.inPlace {
			err = temp.Chmod(existing.Mode())
		}
	}
	return cmp.Or(err, fill(temp, d.Content), temp.Close())
}

// commit looks at the file at the last moment, since editors take no lock.
func (d *draft) commit() error {
	if err := d.checkUnchanged(); err != nil {
		return err
	}
	if d.inPlace {
		if err := d.overwrite(); err != nil {
			return err
		}
		d.isCommitted = true
		return d.discard()
	}
	if err := rename(d.temp, d.target); err != nil {
		return err
	}
	d.temp, d.isCommitted = "", true
	return nil
}

// overwrite does not empty the file first. It thus keeps its room on the disk, and
// what it held fits back in if the disk is full.
func (d *draft) overwrite() error {
	file, err := os.OpenFile(d.target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close() // fill has synced it.
	err = fill(file, d.Content)
	if err != nil {
		d.isTorn = fill(file, d.Old) != nil
	}
	return err
}

// fill makes content all that a file holds.
func fill(file *os.File, content []byte) error {
	if _, err := file.WriteAt(content, 0); err != nil {
		return err
	}
	return cmp.Or(file.Truncate(int64(len(content))), file.Sync())
}

func (d *draft) discard() error {
	if d.temp == "" {
		return nil
	}
	temp := d.temp
	d.temp = ""
	return os.Remove(temp)
}

// undo makes the file as it was, unless someone else has written it since.
func (d *draft) undo() error {
	back := File{Name: d.Name, Old: d.Content, Content: d.Old}
	switch {
	case d.isTorn:
		return fmt.Errorf("%s is damaged, and its whole new content is in %s", d.Name, d.temp)
	case !d.isCommitted:
		return d.discard()
	case d.isNew:
		if err := back.checkUnchanged(); err != nil {
			return fmt.Errorf("remove %s: %w", d.Name, err)
		}
		return os.Remove(d.target)
	}
	var b batch
	if err := b.write([]File{back}); err != nil {
		return errors.Join(err, b.undo())
	}
	return nil
}
