package e2e

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	customizations "github.com/argoproj/argo-cd/v3/resource_customizations"
	argolua "github.com/argoproj/argo-cd/v3/util/lua"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// shippedFolders returns each folder with a health script in the linked Argo CD.
func shippedFolders(t *testing.T) []string {
	t.Helper()
	var folders []string
	err := fs.WalkDir(customizations.Embedded, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Base(name) == "health.lua" {
			folders = append(folders, path.Dir(name))
		}
		return err
	})
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	return folders
}

func TestTheTableListsTheScriptsThatArgoCDShips(t *testing.T) {
	var ours []string
	for _, check := range linked.Catalog().All() {
		if check.Language == argocd.Lua {
			ours = append(ours, check.Folder())
		}
	}
	assert.ElementsMatch(t, shippedFolders(t), ours)
	t.Logf("%d scripts", len(ours))
}

func TestTheTablePicksTheScriptThatArgoCDPicks(t *testing.T) {
	var kinds []health.GroupKind
	for _, folder := range shippedFolders(t) {
		group, kind := health.GroupKind(strings.ReplaceAll(folder, "_", "x.y")).Split()
		_, parent, _ := strings.Cut(group, ".")
		for _, g := range []string{group, "sub." + group, parent, strings.TrimPrefix(group, "x.y."), ""} {
			kinds = append(kinds, health.NewGroupKind(g, kind), health.NewGroupKind(g, "Other"))
		}
	}
	for _, gk := range kinds {
		group, kind := gk.Split()
		obj := &unstructured.Unstructured{}
		obj.SetGroupVersionKind(schema.GroupVersionKind{Group: group, Version: "v1", Kind: kind})
		want, _, err := argolua.VM{}.GetHealthScript(obj)
		require.NoError(t, err)

		var got []byte
		if check, _ := linked.Catalog().Lookup(gk); check.Language == argocd.Lua {
			got, err = customizations.Embedded.ReadFile(path.Join(check.Folder(), "health.lua"))
			require.NoError(t, err)
		}
		assert.Equal(t, want, string(got), gk)
	}
	t.Logf("%d look-ups", len(kinds))
}
