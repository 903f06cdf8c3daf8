package render

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
)

// valueFlags gives Helm every value of the source. Each is one argument with its flag, and each
// file goes by a name of ours, so that nothing in a manifest can become another option or another file.
func (r release) valueFlags() (flags []string, err error) {
	files, err := r.valueFiles()
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		name, err := r.hand(file)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "--values="+name)
	}
	inline := []byte(r.Helm.Values)
	if r.Helm.ValuesObject != nil {
		inline, _ = yaml.Marshal(r.Helm.ValuesObject) // It was decoded from YAML.
	}
	if len(inline) > 0 {
		name := r.scratchFile("the Application's values")
		flags, err = append(flags, "--values="+name), source.WriteFile(name, bytes.NewReader(inline))
	}
	for _, p := range r.Helm.Parameters {
		flag := "--set="
		if p.ForceString {
			flag = "--set-string="
		}
		flags = append(flags, flag+p.Name+"="+escapeCommas(r.substitute(p.Value)))
	}
	for _, p := range r.Helm.FileParameters {
		if strings.ContainsAny(p.Name, "=,") {
			return nil, FieldError{p.Name, fmt.Errorf("the file parameter %q has = or a comma in its name", p.Name)}
		}
		file, err := r.locate(p.Path)
		if err != nil {
			return nil, err
		}
		name, err := r.hand(file)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "--set-file="+p.Name+"="+name)
	}
	return flags, err
}

// escapeCommas keeps a value whole, unless it is written as a list.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return strings.NewReplacer(`\,`, `\,`, `,`, `\,`).Replace(value)
}

// A valueFile is a path in a tree, or a URL if it has no tree.
type valueFile struct {
	tree          *source.Tree
	path, written string
}

func (f valueFile) fault(err error) error {
	return FieldError{f.written, fmt.Errorf("the value file %w", err)}
}

// valueFiles returns each file once, in its order. One that is listed keeps its place, even if a glob has it earlier.
func (r release) valueFiles() (files []valueFile, err error) {
	var listed []valueFile
	for _, written := range r.Helm.ValueFiles {
		file, err := r.locate(written)
		if err != nil {
			return nil, err
		}
		listed = append(listed, file)
	}
	isIn := func(list []valueFile, file valueFile) bool {
		return slices.ContainsFunc(list, func(f valueFile) bool { return f.tree == file.tree && f.path == file.path })
	}
	hasGlobs := r.Version.Has(argocd.ValueFileGlobs)
	for _, file := range listed {
		matches, isGlob := []valueFile{file}, hasGlobs && file.tree != nil && strings.ContainsAny(file.path, "*?[")
		if isGlob {
			matches = file.expand()
		} else if file.tree != nil {
			if _, err := file.tree.Find(file.path); source.IsMissing(err) {
				matches = nil
			}
		}
		if len(matches) == 0 && !r.Helm.IgnoreMissingValueFiles {
			return nil, file.fault(file.tree.Missing(file.path))
		}
		for _, match := range matches {
			if !hasGlobs || !isIn(files, match) && (!isGlob || !isIn(listed, match)) {
				files = append(files, match)
			}
		}
	}
	return files, nil
}

// expand returns what a glob matches, with the files of a folder before those of its subfolders.
func (f valueFile) expand() (matches []valueFile) {
	base, _ := doublestar.SplitPattern(f.path)
	for _, name := range f.tree.Under(base) {
		if doublestar.MatchUnvalidated(f.path, name) {
			matches = append(matches, valueFile{f.tree, name, f.written})
		}
	}
	slices.SortStableFunc(matches, func(a, b valueFile) int {
		return slices.Compare(strings.Split(path.Dir(a.path), "/"), strings.Split(path.Dir(b.path), "/"))
	})
	return matches
}

var hasScheme = regexp.MustCompile(`^[a-zA-Z][\w+.-]*://`)

// locate reads a path that starts at the chart, at the top of its repository, or at that of another source.
func (r release) locate(written string) (valueFile, error) {
	file := valueFile{tree: r.tree, path: r.substitute(written), written: written}
	switch first, rest, _ := strings.Cut(written, "/"); {
	case strings.HasPrefix(written, "$") && len(r.app.Spec.Sources) > 0:
		tree, err := r.referenced(first)
		if err != nil {
			return file, FieldError{written, err}
		}
		file.tree, file.path = tree, path.Join(".", r.substitute(rest))
	case hasScheme.MatchString(file.path):
		file.tree = nil
	case path.IsAbs(file.path):
		file.path = path.Join(".", file.path)
	default:
		file.path = path.Join(r.dir, file.path)
	}
	return file, nil
}

func (r release) referenced(name string) (*source.Tree, error) {
	i := slices.IndexFunc(r.app.Spec.Sources, func(s argocd.Source) bool { return s.Ref != "" && "$"+s.Ref == name })
	if i < 0 {
		return nil, fmt.Errorf("no source has ref: %s", name[1:])
	}
	other := r.app.Spec.Sources[i]
	if other.Chart != "" {
		return nil, fmt.Errorf("%s is a chart, and must be a Git repository", name)
	}
	tree, err := r.open(other)
	if err == nil && argocd.NormalizeURL(other.RepoURL) == argocd.NormalizeURL(r.RepoURL) && tree.Revision != r.tree.Revision {
		return nil, errors.New(name + " is the chart's own repository, and so must have the same revision")
	}
	return tree, err
}

// hand returns the name by which Helm gets a file.
func (r release) hand(file valueFile) (string, error) {
	switch {
	case file.tree != nil:
		name := r.scratchFile(file.tree.Name(file.path))
		if err := r.copyFile(file.tree, file.path, name); err != nil {
			return "", file.fault(err)
		}
		return name, nil
	case !isWeb(file.path):
		return "", source.Unknownf("the value file %s needs a plugin of Helm's", file.path)
	case r.store.Offline:
		return "", source.NeedsNetwork("the value file " + file.path)
	}
	// Helm cuts the flag's value at commas.
	url := strings.ReplaceAll(file.path, ",", "%2C")
	r.names[url] = url
	return url, nil
}

func isWeb(url string) bool {
	return strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")
}

func (r release) scratchFile(calledBy string) string {
	name := filepath.Join(r.scratch, fmt.Sprintf("values-%d.yaml", len(r.names)))
	r.names[name] = calledBy
	return name
}

// failedURL returns the value file on the web that one of Helm's errors names, or "".
func (r release) failedURL(said string) string {
	for name := range maps.Keys(r.names) {
		if isWeb(name) && strings.Contains(said, name) {
			return name
		}
	}
	return ""
}
