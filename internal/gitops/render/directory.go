package render

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// maxDirectory is five times Argo CD's own limit, which can be raised.
const maxDirectory = 50_000_000

func (j *job) directory() error {
	files, size := j.manifestFiles(), 0
	if i := slices.IndexFunc(files, func(file string) bool { return path.Ext(file) == ".jsonnet" }); i >= 0 {
		return source.Unknownf("%s is Jsonnet", j.tree.Name(files[i]))
	}
	for _, file := range files {
		content, err := j.tree.Read(file)
		if size += len(content); size > maxDirectory {
			return fmt.Errorf("the files in %s pass the limit of %d bytes", j.tree.Name(j.dir), maxDirectory)
		}
		if err != nil {
			return source.Unknownf("%v", err)
		}
		if j.Version.Has(argocd.SkipMarker) && strings.Contains(yamlfile.Text(content), kube.SkipMarker) {
			continue
		}
		part := File(j.tree.Name(file), content)
		if part.isJSON = path.Ext(file) == ".json"; part.isJSON || !part.mayBeOther {
			j.reached(j.tree, file)
		}
		if !j.tree.IsEditable {
			part.Origin = Origin{Name: part.Name, Advice: j.adviceFor("list it in a kustomization of your own, and patch it there")}
		}
		j.Parts = append(j.Parts, part)
	}
	return nil
}

// manifestFiles returns the files that Argo CD reads, in its order.
func (j *job) manifestFiles() []string {
	// Argo CD's walk does not enter a link, even the one that it starts at.
	if parent, _ := j.tree.Find(path.Dir(path.Clean(j.Path))); path.Join(parent.Real, path.Base(j.Path)) != j.dir {
		return nil
	}
	d := j.Directory
	files := slices.DeleteFunc(slices.Clone(j.tree.Under(j.dir)), func(file string) bool {
		below := strings.TrimPrefix(file, j.dir+"/")
		isManifest := d.DisableExtensionFilter || slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(file))
		return !isManifest || !d.Recurse && strings.Contains(below, "/") || !d.Selects(below) || !j.tree.Has(file)
	})
	// A walk takes the folder a before the file a.yaml.
	slices.SortFunc(files, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	return files
}
