package builtin_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
)

func version(t *testing.T, text string) argocd.Version {
	t.Helper()
	v, err := argocd.ParseVersion(text)
	require.NoError(t, err)
	return v
}

func TestLookup(t *testing.T) {
	const disk = "compute.cnrm.cloud.google.com/ComputeDisk"
	lua := func(gk health.GroupKind, since string) argocd.Builtin {
		return argocd.Builtin{GroupKind: gk, Language: argocd.Lua, Since: since}
	}
	for _, c := range []struct {
		version string
		kind    health.GroupKind
		want    argocd.Builtin
	}{
		{"2.8.0", "Pod", argocd.Builtin{GroupKind: "Pod", Language: argocd.Go, Since: "2.8"}},
		{"3.6", "ConfigMap", argocd.Builtin{}},
		{"3.1", "batch/CronJob", argocd.Builtin{}},
		{"3.2.0", "batch/CronJob", lua("batch/CronJob", "3.2")},
		{"3.40", "batch/CronJob", lua("batch/CronJob", "3.2")},
		{"3.2", disk, lua(disk, "2.8")},
		{"3.3.0", disk, lua("*.cnrm.cloud.google.com/*", "3.3")},
		{"3.0", "s3.aws.upbound.io/Bucket", argocd.Builtin{}},
		{"3.1", "s3.aws.upbound.io/Bucket", lua("*.upbound.io/*", "3.1")},
		{"3.1", "upbound.io/Bucket", argocd.Builtin{}},
	} {
		got, ok := version(t, c.version).Catalog().Lookup(c.kind)
		assert.Equal(t, c.want, got, "%s in %s", c.kind, c.version)
		assert.Equal(t, c.want != argocd.Builtin{}, ok, "%s in %s", c.kind, c.version)
	}
}

// checkout returns a source in which each folder's script gives the folder as its message.
func checkout(t *testing.T, declared string, folders ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "argo_cd [1]")
	for _, folder := range folders {
		name := filepath.Join(dir, "resource_customizations", folder, "health.lua")
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		script := `return {status = "Healthy", message = string.format("%s", "` + folder + `")}`
		require.NoError(t, os.WriteFile(name, []byte(script), 0o644))
	}
	if declared != "" {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "VERSION"), []byte(declared), 0o644))
	}
	return dir
}

// folderFor returns the folder whose script answers for a kind, or "".
func folderFor(t *testing.T, source *builtin.Source, gk health.GroupKind) string {
	t.Helper()
	script, err := source.Script(gk)
	require.NoError(t, err)
	if script == nil {
		return ""
	}
	result, err := script.Eval(map[string]any{})
	require.NoError(t, err)
	return result.Message
}

func TestASourceFindsScriptsInArgoCDsOrder(t *testing.T) {
	dir := checkout(t, "3.5.1\r\n", "a.io/Own", "a.io/_", "_.io/_", "1.io/_", "Pod", "apps/Dep_", "b.com/B/testdata")
	source, err := builtin.OpenSource(dir, argocd.Version{})
	require.NoError(t, err)
	assert.Equal(t, "3.5.1", source.Version.Full())
	for gk, want := range map[health.GroupKind]string{
		"a.io/Own":         "a.io/Own",
		"a.io/Other":       "_.io/_",
		"1.io/Other":       "1.io/_",
		"a.io/own":         "_.io/_",
		"Pod":              "Pod",
		"apps/Deployment":  "apps/Dep_",
		"apps/StatefulSet": "",
		"b.com/B":          "",
		"batch/CronJob":    "",
	} {
		assert.Equal(t, want, folderFor(t, source, gk), gk)
	}

	first, _ := source.Script("a.io/One")
	second, _ := source.Script("b.io/Two")
	assert.Same(t, first, second)
}

func TestWildcardFoldersDependOnTheVersion(t *testing.T) {
	for _, c := range []struct{ declared, given, want string }{
		{"3.0.2", "", ""}, {"3.1.0-rc1", "", "a.io/_"}, {"", "", "a.io/_"}, {"3.5.1", "3.0", ""},
	} {
		var given argocd.Version
		if c.given != "" {
			given = version(t, c.given)
		}
		source, err := builtin.OpenSource(checkout(t, c.declared, "a.io/_"), given)
		require.NoError(t, err)
		assert.Equal(t, c.want, folderFor(t, source, "a.io/A"), c)
	}
}

func TestWhatIsNoSourceIsRefused(t *testing.T) {
	good := checkout(t, "3.5.1", "a.io/A")
	for dir, want := range map[string]string{
		t.TempDir():                    "is not Argo CD's source",
		filepath.Join(good, "absent"):  "is not a folder",
		filepath.Join(good, "VERSION"): "is not a folder",
		checkout(t, "1.8.7", "a.io/A"): `VERSION: unknown Argo CD version "1.8.7"`,
	} {
		_, err := builtin.OpenSource(dir, argocd.Version{})
		assert.ErrorContains(t, err, want)
	}
}

func TestSourceCommand(t *testing.T) {
	const clone, from = "git clone --depth 1 --branch ", " https://github.com/argoproj/argo-cd "
	assert.Equal(t, clone+"release-3.5"+from+"argo-cd-3.5", builtin.SourceCommand(version(t, "3.5")))
	assert.Equal(t, clone+"v2.11.0"+from+"argo-cd-2.11.0", builtin.SourceCommand(version(t, "2.11.0")))
}
