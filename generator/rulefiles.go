package generator

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// ruleFiles returns each rule file that paths name or hold, once, and a note on whatever
// else is in their folders.
func ruleFiles(paths []string) (files, notes []string, err error) {
	// Fixtures may share a folder with their rules.
	folders := input.Walk(paths, "testdata")
	named := map[string]bool{}
	for _, path := range paths {
		named[filepath.Clean(path)] = true
	}
	for _, path := range paths {
		folder := folders[path]
		// Cleaning would make this the working folder.
		if path == "" {
			return nil, nil, yamlfile.FileError(path, fs.ErrNotExist)
		}
		if folder == nil || path == input.StdinPath {
			files = append(files, filepath.Clean(path))
			continue
		}
		if len(folder.Errs) > 0 {
			return nil, nil, errors.Join(folder.Errs...)
		}
		notes = append(notes, folder.Notes...)
		for _, file := range folder.Files {
			reason := whyNotRules(file)
			switch {
			case input.IsTestFile(file.Name), filepath.Base(file.Name) == ".hookhealth.yaml":
			case reason == "":
				files = append(files, file.Name)
			case !named[file.Name] && !isHiddenOrProse(file.Name):
				notes = append(notes, "skipped "+file.Name+": "+reason)
			}
		}
	}
	return distinct(files), distinct(notes), nil
}

func isHiddenOrProse(name string) bool {
	return strings.HasPrefix(filepath.Base(name), ".") || strings.EqualFold(filepath.Ext(name), ".md")
}

// whyNotRules returns "" for a file that is to be read as rules. A folder's own .yaml and
// .yml files always are. Any other may well be there for another tool, and must not fail
// the run, so it has to look like rules.
func whyNotRules(file input.File) string {
	extension := filepath.Ext(file.Name)
	if !file.Linked && (extension == ".yaml" || extension == ".yml") {
		return ""
	}
	if !input.IsYAMLOrJSON(file.Name) {
		return "a rule file ends in .yaml, .yml or .json"
	}
	if !input.IsRegular(file.Name) {
		return "it is a broken link, or no ordinary file"
	}
	content, err := yamlfile.ReadBytes(file.Name)
	if err != nil {
		return "it cannot be read: " + err.Error()
	}
	parsed, err := yamlfile.Parse(file.Name, content)
	switch {
	case err != nil && rulesInText.MatchString(yamlfile.Text(content)):
		return ""
	case err != nil:
		return "it cannot be read: " + err.Error()
	case HasRules(parsed):
		return ""
	case strings.EqualFold(extension, ".json"):
		return "a .json file is read only if it has kind and rules"
	case slices.ContainsFunc(parsed.Roots(), mayBeFlux):
		return ""
	}
	return givesNoRule
}

const givesNoRule = "it gives no rule; want a kind and rules, or Flux's healthCheckExprs"

// rulesInText tells a rule file with a slip in its syntax from a template.
var rulesInText = regexp.MustCompile(
	`(?s)\brules"?\s*:.*\bstatus"?\s*:\s*["']?(Healthy|Progressing|Degraded|Suspended|Missing|Unknown)\b`)

// HasRules reports whether a file holds a check in hookhealth's own format, even a faulty one.
func HasRules(file *yamlfile.File) bool { return slices.ContainsFunc(file.Roots(), isCheck) }

// isCheck is false for a Role, and for the settings of other tools, which have rules too.
func isCheck(root *yamlfile.Node) bool {
	isRule := func(item *yamlfile.Node) bool { return item.Get("status").Exists() }
	return root.Get("kind").Exists() && slices.ContainsFunc(root.Get("rules").Items(), isRule)
}

func mayBeFlux(root *yamlfile.Node) bool {
	isEntry := func(item *yamlfile.Node) bool { return item.Get("apiVersion").Exists() && item.Get("current").Exists() }
	isResource := strings.Contains(root.Get("apiVersion").Text(), ".fluxcd.io/") || root.Get("kind").Text() == "List"
	hasField := root.Get("healthCheckExprs").Exists() || root.Get("spec", "healthCheckExprs").Exists()
	return isResource || hasField || slices.ContainsFunc(root.Items(), isEntry)
}
