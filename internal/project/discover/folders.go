package discover

import (
	"path"
	"slices"

	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/project/scaffold"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// ruleFolders returns the folders that hold only rule files, and each such file that is among other YAML.
func ruleFolders(tree *source.Tree, files []string) []string {
	return widen(tree, files, func(file string) bool { return slices.Contains(files, file) || input.IsTestFile(file) })
}

// testFolders returns the folders that hold only tests. A test file stands for its own folder.
func testFolders(tree *source.Tree, files []string) []string {
	var folders []string
	for _, file := range files {
		folders = append(folders, path.Dir(file))
	}
	return widen(tree, folders, func(file string) bool { return slices.Contains(folders, path.Dir(file)) })
}

// widen replaces each path by the highest folder in which all the YAML belongs, so that a file
// which is added later counts too. It stops below the top, and at the folders that init makes.
func widen(tree *source.Tree, paths []string, belongs func(file string) bool) (widest []string) {
	isForeign := func(file string) bool {
		return input.IsYAMLOrJSON(file) && !isPassedOver(file) && !belongs(file)
	}
	for _, name := range paths {
		for path.Dir(name) != "." && path.Base(name) != scaffold.RulesDir && path.Base(name) != scaffold.ChecksDir &&
			!slices.ContainsFunc(tree.Under(path.Dir(name)), isForeign) {
			name = path.Dir(name)
		}
		widest = append(widest, name)
	}
	slices.Sort(widest)
	return slices.Compact(widest)
}
