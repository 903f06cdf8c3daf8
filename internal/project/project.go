// Package project finds and reads .hookhealth.yaml, the file in which a repository
// says where its config, rules, tests and manifests are.
//
// Start with [Find] and [Read]. Package cli decides which fields each command takes.
package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// FileName is the name of the project file.
const FileName = ".hookhealth.yaml"

// A Project is what a project file says. A field that the file leaves out is nil.
type Project struct {
	// File is the path of the project file.
	File string

	ArgoCDVersion *Setting
	ArgoCDSource  *Setting
	Config        *Setting
	Rules         *Setting
	Include       *Setting
	Exclude       *Setting
	Tests         *Setting
	Lint          Lint
}

// Lint holds the fields under lint.
type Lint struct {
	Paths              *Setting
	Disable            *Setting
	AdmissionInstalled *Setting
	KeepJobs           *Setting
	ServerSideDiff     *Setting
}

// A Setting is one field, with its values as a command line would give them. A path
// among them leads from the working folder.
type Setting struct {
	// Name is the field's, such as lint.paths.
	Name   string
	Pos    yamlfile.Pos
	Values []string

	// written has the paths as the file gives them, and is nil for a field of other values.
	written []string
}

// List returns the values, and none for a field that is left out.
func (s *Setting) List() []string {
	if s == nil {
		return nil
	}
	return s.Values
}

// String names the field and its place, to start a message.
func (s *Setting) String() string { return s.Pos.String() + ": " + s.Name }

// CheckPaths returns an error for the first of the field's paths that does not exist.
func (s *Setting) CheckPaths() error {
	if s == nil || s.written == nil {
		return nil
	}
	for _, path := range s.Values {
		_, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			const fix = "create it, take it out of this file, or correct its path, which starts at this file's folder"
			return s.Pos.Fault(s.Name+": "+path+" does not exist", fix)
		}
	}
	return nil
}

// Dir returns the folder of the project file.
func (p *Project) Dir() string { return filepath.Dir(p.File) }
