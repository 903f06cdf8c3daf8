package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// configFlag is --config, or the like of it: the files that together hold argocd-cm.
type configFlag struct{ paths []string }

func (f *configFlag) add(cmd *cobra.Command, name, help string) {
	cmd.Flags().StringArrayVar(&f.paths, name, nil, help+"; repeatable, and a later file wins key by key")
}

// files leaves out an empty name, which stands for no config.
func (f *configFlag) files() []string {
	return slices.DeleteFunc(slices.Clone(f.paths), func(path string) bool { return path == "" })
}

func (f *configFlag) isSet() bool { return len(f.files()) > 0 }

// An inputFile is a file, or standard input, that has been read.
type inputFile struct {
	name    string
	content []byte
}

// read returns the content of each file.
func (f *configFlag) read(cmd *cobra.Command) ([]inputFile, error) {
	if f.isSet() && slices.Contains(f.paths, "") {
		// This is what an unset variable leaves, and a layer would be missing.
		return nil, errors.New("the name of one config is empty")
	}
	if countStdin(f.paths) > 1 {
		return nil, errStdinTwice
	}
	var files []inputFile
	for _, path := range f.files() {
		name, content, err := input.Read(path, cmd.InOrStdin())
		if err != nil {
			return nil, err
		}
		noteDeadBlob(cmd, name, content)
		files = append(files, inputFile{name, content})
	}
	return files, nil
}

// parse reads and parses each file.
func (f *configFlag) parse(cmd *cobra.Command) ([]*yamlfile.File, error) {
	inputs, err := f.read(cmd)
	if err != nil {
		return nil, err
	}
	files := make([]*yamlfile.File, len(inputs))
	for i, in := range inputs {
		files[i], err = yamlfile.Parse(in.name, in.content)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// load returns the customizations that the files make together, or nil if there are no files.
func (f *configFlag) load(cmd *cobra.Command) (argocd.Customizations, error) {
	files, err := f.parse(cmd)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	source, err := argocdcm.Layered(files...)
	if err != nil {
		return nil, err
	}
	return source.Load()
}

var errStdinTwice = errors.New("standard input can be read only once; put the other inputs in files")

func countStdin(paths []string) int {
	return len(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path != input.StdinPath }))
}

func holdsConfig(file *yamlfile.File) bool { return !argocdcm.Awaits(file) }

func namesOf(files []*yamlfile.File) string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	return strings.Join(names, ", ")
}
