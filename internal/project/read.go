package project

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// Read reads a project file. It does not look at the paths in it, since no command
// needs them all.
func Read(path string) (*Project, error) {
	content, err := yamlfile.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, content)
}

// Parse is [Read] for the content of a file.
func Parse(path string, content []byte) (*Project, error) {
	file, err := yamlfile.Parse(path, content)
	if err != nil {
		return nil, err
	}
	p := &Project{File: path}
	roots := file.Roots()
	if len(roots) == 0 {
		return p, nil
	}
	if len(roots) > 1 {
		return nil, roots[1].Pos().Fault("a second document", "put all the fields in the first")
	}
	// The key asks for the step even with nothing under it.
	if roots[0].Get("apps").Exists() {
		p.Apps = &Apps{}
	}
	read := mapping(map[string]reader{
		"argocdVersion": setting(&p.Version, parsed[argocd.Version]),
		"argocdSource":  setting(&p.Source, p.path),
		"config":        p.paths(&p.Config),
		"rules":         p.paths(&p.Rules),
		"include":       setting(&p.Include, list(word)),
		"exclude":       setting(&p.Exclude, list(word)),
		"merge":         setting(&p.Merge, boolean),
		"tests":         p.paths(&p.Tests),
		"apps":          p.apps,
		"lint": mapping(map[string]reader{
			"paths":              p.paths(&p.LintPaths),
			"disable":            setting(&p.Disable, list(word)),
			"admissionInstalled": setting(&p.Admission, boolean),
			"keepJobs":           setting(&p.KeepJobs, parsed[lifecycle.KeepJobs]),
			"serverSideDiff":     setting(&p.ServerSideDiff, boolean),
		}),
	})
	if err := read("", roots[0]); err != nil {
		return nil, err
	}
	return p, nil
}

type (
	// A reader stores the field with the given name. The whole file has no name.
	reader func(name string, n *yamlfile.Node) error
	// A parser checks a field, and returns its value.
	parser[T any] = func(name string, n *yamlfile.Node) (T, error)
)

func mapping(readers map[string]reader) reader {
	known := slices.Sorted(maps.Keys(readers))
	return func(name string, n *yamlfile.Node) error {
		subject, prefix := "a project file", ""
		if name != "" {
			subject, prefix = name, name+"."
		}
		if !n.IsMap() {
			return n.Pos().Fault(subject+" must be a map", "its fields are "+strings.Join(known, ", "))
		}
		if err := n.CheckRepeats(strings.Clone); err != nil {
			return err
		}
		for _, field := range n.Fields() {
			read, isKnown := readers[field.Key()]
			if !isKnown {
				return field.Pos().Fault(fmt.Sprintf("unknown field %q", prefix+field.Key()), suggest.From(field.Key(), known))
			}
			// Null is what is left when every item of a list is commented out.
			if field.IsNull() {
				continue
			}
			if err := read(prefix+field.Key(), field); err != nil {
				return err
			}
		}
		return nil
	}
}

func setting[T any](into *Setting[T], parse parser[T]) reader {
	return func(name string, n *yamlfile.Node) error {
		into.Origin = Origin{Name: name, Pos: n.Pos()}
		return value(&into.Value, parse)(name, n)
	}
}

func value[T any](into *T, parse parser[T]) reader {
	return func(name string, n *yamlfile.Node) (err error) {
		*into, err = parse(name, n)
		return err
	}
}

func (p *Project) paths(into *Paths) reader {
	return func(name string, n *yamlfile.Node) error {
		into.written, _ = list(word)(name, n) // The next line reports any error.
		return setting(&into.Setting, list(p.path))(name, n)
	}
}

// path takes a word that starts at the project's folder.
func (p *Project) path(name string, n *yamlfile.Node) (string, error) {
	path, err := word(name, n)
	if path == input.StdinPath || filepath.Join(p.Dir(), path) == input.StdinPath {
		return "", n.Pos().Fault(name+" cannot be standard input", "name a file")
	}
	if filepath.IsAbs(path) {
		return path, err
	}
	return filepath.Join(p.Dir(), path), err
}

// word takes a scalar as it is written, and not as YAML types it. So 3.10 is not 3.1.
func word(name string, n *yamlfile.Node) (string, error) {
	switch {
	case n.IsMap(), n.IsList():
		return "", n.Pos().Fault(name+" needs a plain value here, and not a list or a map", "write one name or path")
	case n.Text() == "":
		return "", n.Pos().Fault(name+" has an empty value", "fill it in, or remove it")
	}
	return n.Text(), nil
}

// list takes a list, or one value for a list of one.
func list[T any](parse parser[T]) parser[[]T] {
	return func(name string, n *yamlfile.Node) (all []T, err error) {
		items := []*yamlfile.Node{n}
		if n.IsList() {
			items = n.Items()
		}
		for _, item := range items {
			one, err := parse(name, item)
			if err != nil {
				return nil, err
			}
			all = append(all, one)
		}
		return all, nil
	}
}

// dictionary takes a map whose keys are the user's to choose.
func dictionary[T any](parse parser[T]) parser[map[string]T] {
	return func(name string, n *yamlfile.Node) (all map[string]T, err error) {
		if !n.IsMap() {
			return nil, n.Pos().Fault(name+" must be a map", "write each entry as key: value")
		}
		all = map[string]T{}
		for _, field := range n.Fields() {
			if all[field.Key()], err = parse(name, field); err != nil {
				return nil, err
			}
		}
		return all, n.CheckRepeats(strings.Clone)
	}
}

// parsed takes a word for a value that can set itself from text.
func parsed[T any, P interface {
	*T
	Set(text string) error
}](name string, n *yamlfile.Node) (value T, err error) {
	text, err := word(name, n)
	if err != nil {
		return value, err
	}
	if err := P(&value).Set(text); err != nil {
		return value, n.Pos().Errorf("%s: %v", name, err)
	}
	return value, nil
}

func boolean(name string, n *yamlfile.Node) (bool, error) {
	value, isBool := n.Decode().(bool)
	if !isBool {
		return false, n.Pos().Fault(name+" must be true or false", "write one of them, without quotes")
	}
	return value, nil
}
