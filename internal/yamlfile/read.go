package yamlfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// maxFileSize is far above what real files need.
const maxFileSize = 256 << 20

// Read parses the named file.
func Read(name string) (*File, error) {
	data, err := ReadBytes(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// ReadBytes returns the content of the named file, within the size limit.
func ReadBytes(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, FileError(name, err)
	}
	defer f.Close()
	return ReadAll(name, f)
}

// ReadAll returns what r holds, within the size limit.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(Limit(r))
	if err != nil {
		return nil, FileError(name, err)
	}
	return data, nil
}

// Limit returns a reader that fails past the size limit, and at once if r is a
// file that is known to be too large.
func Limit(r io.Reader) io.Reader {
	if isKnownTooLarge(r) {
		return &limited{Reader: r, left: -1}
	}
	return &limited{Reader: r, left: maxFileSize}
}

func isKnownTooLarge(r io.Reader) bool {
	f, ok := r.(fs.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Size() > maxFileSize
}

// A limited reader fails at its limit, where an [io.LimitedReader] would end as
// if the file did.
type limited struct {
	io.Reader
	left int
}

func (l *limited) Read(buffer []byte) (int, error) {
	if l.left < 0 {
		return 0, fmt.Errorf("the file is larger than the limit of %d MiB; split it", maxFileSize>>20)
	}
	n, err := l.Reader.Read(buffer)
	l.left -= n
	return n, err
}
