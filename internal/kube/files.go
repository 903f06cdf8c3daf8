package kube

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A Use is what becomes of a file on its way to the cluster. Of two uses, the greater counts.
type Use int

const (
	// Plain is for a file that nothing else has a say in.
	Plain Use = iota
	// Unlisted is for a file beside a kustomization, which none names.
	Unlisted
	// Marked is for a file that asks Argo CD to pass over it. It has no objects.
	Marked
	// Patch is for a file in which a kustomization finds parts of objects.
	Patch
	// Listed is for a file that a kustomization names in any other way, as a resource is.
	Listed
)

// SkipMarker anywhere in a file asks Argo CD to pass over it.
const SkipMarker = "+argocd:skip-file-rendering"

// A File is a file that may hold manifests, or a stream.
type File struct {
	Name string
	Use  Use
	// IsFound is set if the user named only its folder.
	IsFound bool
	stream  io.Reader
}

// Stream returns input that is in no folder.
func Stream(name string, r io.Reader) Path {
	return Path{Name: name, Files: []*File{{Name: name, stream: r}}}
}

// IsLeftOut reports whether the file's manifests never reach the cluster.
func (f *File) IsLeftOut() bool { return f.Use == Unlisted || f.Use == Marked }

// WhyLeftOut words [File.IsLeftOut] for the user.
func (f *File) WhyLeftOut() string {
	if f.Use == Marked {
		return "left out any objects in " + f.Name + ", since it is marked " + SkipMarker + "; pipe the file in to include it"
	}
	return "left out " + f.Name + ", since its folder's kustomization does not list it; name the file to include it"
}

// Text returns the whole of an ordinary file that is within the size limit, and "" for any other.
func (f *File) Text() string {
	if f.stream != nil || !input.IsRegular(f.Name) {
		return ""
	}
	content, _ := yamlfile.ReadBytes(f.Name)
	// A carriage return alone ends a line in YAML, and not in a regular expression.
	return strings.ReplaceAll(strings.ReplaceAll(yamlfile.Text(content), "\r\n", "\n"), "\r", "\n")
}

// A Path is a file or a folder that the user has named.
type Path struct {
	Name     string
	IsFolder bool
	// Files may be those of other paths too. Shares is set if some are listed only under another.
	Files  []*File
	Shares bool
	// Notes name the links that were not followed, and Err the folders that cannot be read.
	Notes []string
	Err   error
}

// List finds the YAML and JSON files that some paths name or hold. The path "-" is stdin.
// Argo CD has not always obeyed a file's request to be skipped.
func List(names []string, stdin io.Reader, obeysMarker bool) []Path {
	folders := input.Walk(names, "node_modules")
	isNamed, known := map[string]bool{}, map[string]*File{}
	for _, name := range names {
		isNamed[input.Identity(name)] = true
	}
	var paths []Path
	for _, name := range names {
		if name == input.StdinPath {
			paths = append(paths, Stream(input.StdinName, stdin))
			continue
		}
		path, held := Path{Name: name}, []input.File{{Name: name}}
		if folder := folders[name]; folder != nil {
			path = Path{Name: name, IsFolder: true, Shares: folder.Shares, Notes: folder.Notes, Err: errors.Join(folder.Errs...)}
			held = slices.DeleteFunc(slices.Clone(folder.Files), func(f input.File) bool { return !input.IsYAMLOrJSON(f.Name) })
		}
		for _, file := range held {
			id := input.Identity(file.Name)
			if known[id] == nil {
				known[id] = &File{Name: file.Name, IsFound: !isNamed[id]}
			}
			path.Files = append(path.Files, known[id])
		}
		paths = append(paths, path)
	}
	all := slices.Collect(maps.Values(known))
	setUses(all)
	for _, file := range all {
		if obeysMarker && file.Use == Plain && strings.Contains(file.Text(), SkipMarker) {
			file.Use = Marked
		}
	}
	return paths
}

// Files returns each file of some paths once, in their order.
func Files(paths []Path) []*File {
	var files []*File
	isListed := map[*File]bool{}
	for _, path := range paths {
		for _, file := range path.Files {
			if !isListed[file] {
				files, isListed[file] = append(files, file), true
			}
		}
	}
	return files
}
