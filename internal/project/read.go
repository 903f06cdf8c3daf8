package project

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// Read reads a project file. It does not look at the paths in it, since no command
// needs them all.
func Read(path string) (*Project, error) {
	file, err := yamlfile.Read(path)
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
	read := mapping(map[string]reader{
		"argocdVersion": setting(&p.ArgoCDVersion, version),
		"argocdSource":  p.paths(&p.ArgoCDSource, word),
		"config":        p.paths(&p.Config, words),
		"rules":         p.paths(&p.Rules, words),
		"include":       setting(&p.Include, words),
		"exclude":       setting(&p.Exclude, words),
		"tests":         p.paths(&p.Tests, words),
		"lint": mapping(map[string]reader{
			"paths":              p.paths(&p.Lint.Paths, words),
			"disable":            setting(&p.Lint.Disable, words),
			"admissionInstalled": setting(&p.Lint.AdmissionInstalled, boolean),
			"keepJobs":           setting(&p.Lint.KeepJobs, word),
			"serverSideDiff":     setting(&p.Lint.ServerSideDiff, boolean),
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
	// A parser checks a field, and returns its values.
	parser func(name string, n *yamlfile.Node) ([]string, error)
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

func setting(into **Setting, parse parser) reader {
	return func(name string, n *yamlfile.Node) error {
		values, err := parse(name, n)
		*into = &Setting{Name: name, Pos: n.Pos(), Values: values}
		return err
	}
}

// paths is [setting] for values that start at the project's folder.
func (p *Project) paths(into **Setting, parse parser) reader {
	return func(name string, n *yamlfile.Node) error {
		if err := setting(into, parse)(name, n); err != nil {
			return err
		}
		s := *into
		s.written = slices.Clone(s.Values)
		for i, path := range s.Values {
			if !filepath.IsAbs(path) {
				s.Values[i] = filepath.Join(p.Dir(), path)
			}
			if path == input.StdinPath || s.Values[i] == input.StdinPath {
				return n.Pos().Fault(name+" cannot be standard input", "name a file")
			}
		}
		return nil
	}
}

// word takes a scalar as it is written, and not as YAML types it. So 3.10 is not 3.1.
func word(name string, n *yamlfile.Node) ([]string, error) {
	switch {
	case n.IsMap(), n.IsList():
		return nil, n.Pos().Fault(name+" needs a plain value here, and not a list or a map", "")
	case n.Text() == "":
		return nil, n.Pos().Fault(name+" has an empty value", "fill it in, or remove it")
	}
	return []string{n.Text()}, nil
}

// words takes a list, or one value for a list of one.
func words(name string, n *yamlfile.Node) ([]string, error) {
	if !n.IsList() {
		return word(name, n)
	}
	var all []string
	for _, item := range n.Items() {
		one, err := word(name, item)
		if err != nil {
			return nil, err
		}
		all = append(all, one...)
	}
	return all, nil
}

func version(name string, n *yamlfile.Node) ([]string, error) {
	text, err := word(name, n)
	if err != nil {
		return nil, err
	}
	if _, err := argocd.ParseVersion(n.Text()); err != nil {
		return nil, n.Pos().Errorf("%s: %v", name, err)
	}
	return text, nil
}

func boolean(name string, n *yamlfile.Node) ([]string, error) {
	value, isBool := n.Decode().(bool)
	if !isBool {
		return nil, n.Pos().Fault(name+" must be true or false", "")
	}
	return []string{strconv.FormatBool(value)}, nil
}
