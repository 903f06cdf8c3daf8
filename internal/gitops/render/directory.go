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

func (j *job) directory() (err error) {
	size := 0
	for _, file := range j.manifestFiles() {
		if path.Ext(file) == ".jsonnet" {
			err = source.Unknownf("%s is Jsonnet", j.tree.Name(file))
			continue
		}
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
		if part.IsEditable = j.tree.IsEditable; !part.IsEditable {
			part.Advice = "list it in a kustomization of your own, and make the change there with a patch"
		}
		j.Parts = append(j.Parts, part)
	}
	return err
}

// manifestFiles returns the files that Argo CD reads, in its order.
func (j *job) manifestFiles() []string {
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
