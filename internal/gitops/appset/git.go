package appset

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/hookhealth/hookhealth/internal/gitops/source"
)

type gitSettings struct {
	RepoURL         string            `json:"repoURL"`
	Revision        string            `json:"revision"`
	Directories     []pattern         `json:"directories"`
	Files           []pattern         `json:"files"`
	PathParamPrefix string            `json:"pathParamPrefix"`
	Values          map[string]string `json:"values"`
}

type pattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

func (s set) git(settings gitSettings) (all []params, err error) {
	if len(settings.Directories)+len(settings.Files) == 0 {
		return nil, errors.New("a git generator has neither directories nor files")
	}
	tree, err := s.Tree(settings.RepoURL, settings.Revision)
	if err != nil {
		return nil, err
	}
	if len(settings.Directories) > 0 {
		for _, dir := range choose(folders(tree), settings.Directories, folderMatcher) {
			all = append(all, s.withPath(params{}, settings.PathParamPrefix, dir, ""))
		}
	} else if all, err = s.files(tree, settings); err != nil {
		return nil, err
	}
	for _, p := range all {
		if err := s.addValues(p, settings.Values); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (s set) files(tree *source.Tree, settings gitSettings) (all []params, err error) {
	for _, file := range choose(tree.Under("."), settings.Files, fileMatcher) {
		contents := []params{nil}
		if tree.Unmarshal(file, &contents[0]) != nil {
			if err := tree.Unmarshal(file, &contents); err != nil {
				return nil, err
			}
		}
		for _, content := range contents {
			p := params{}
			s.put(p, content)
			all = append(all, s.withPath(p, settings.PathParamPrefix, path.Dir(file), path.Base(file)))
		}
	}
	return all, nil
}

// folders returns every folder that is not hidden, or in one that is.
func folders(tree *source.Tree) []string {
	all := map[string]bool{}
	for _, file := range tree.Under(".") {
		for dir := path.Dir(file); dir != "." && !all[dir]; dir = path.Dir(dir) {
			all[dir] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(dir string) bool { return strings.Contains("/"+dir, "/.") })
}

// choose returns the paths that some pattern includes, and none excludes.
func choose(paths []string, patterns []pattern, matcher func(pattern string) func(string) bool) []string {
	var includes, excludes []func(string) bool
	for _, p := range patterns {
		if p.Exclude {
			excludes = append(excludes, matcher(p.Path))
		} else {
			includes = append(includes, matcher(p.Path))
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		matchesName := func(matches func(string) bool) bool { return matches(name) }
		return !slices.ContainsFunc(includes, matchesName) || slices.ContainsFunc(excludes, matchesName)
	})
}

// folderMatcher has "*" stop at "/".
func folderMatcher(pattern string) func(string) bool {
	return func(dir string) bool {
		matches, _ := path.Match(pattern, dir) // A bad pattern matches nothing.
		return matches
	}
}

// fileMatcher reads a pattern as "git ls-files" does: "*" crosses "/", and a folder stands for all that is in it.
func fileMatcher(pattern string) func(string) bool {
	pattern = path.Clean(pattern)
	compiled, err := glob.Compile(strings.NewReplacer("{", `\{`, "}", `\}`, "**", "*").Replace(pattern))
	return func(file string) bool {
		// The library lets the two sides of a star overlap.
		isLongEnough := len(file) >= len(pattern)-strings.Count(pattern, "*") || strings.ContainsAny(pattern, `[\`)
		return pattern == "." || strings.HasPrefix(file+"/", pattern+"/") || err == nil && isLongEnough && compiled.Match(file)
	}
}

// withPath adds the parameters of a folder, and those of a file in it unless that is "".
func (s set) withPath(p params, prefix, dir, file string) params {
	about := params{"basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir))}
	if file != "" {
		about["filename"], about["filenameNormalized"] = file, normalize(file)
	}
	if s.GoTemplate {
		about["path"], about["segments"] = dir, strings.Split(dir, "/")
	} else {
		name := strings.TrimPrefix(prefix+".path", ".")
		p[name] = dir
		for i, segment := range strings.Split(dir, "/") {
			p[fmt.Sprintf("%s[%d]", name, i)] = segment
		}
	}
	nested := params{"path": about}
	if prefix != "" {
		nested = params{prefix: nested}
	}
	s.put(p, nested)
	return p
}
