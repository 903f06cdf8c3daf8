package argocd_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookhealth/hookhealth/internal/argocd"
	_ "github.com/hookhealth/hookhealth/internal/testutil/seeded"
)

// anyKeyLoadsOrIsNamed holds for any key and value.
func anyKeyLoadsOrIsNamed(t require.TestingT, name, value string) {
	loaded, faults := argocd.Load(map[string]string{name: value})
	for _, fault := range faults {
		require.Equal(t, name, fault.Key)
	}
	key, err := argocd.ParseKey(name)
	if err != nil {
		require.NotEmpty(t, faults)
	}
	if key.Field == argocd.Health {
		require.Equal(t, value, loaded[key.GroupKind].Health)
	}
	if strings.HasPrefix(name, argocd.BlobKey+".") && key != (argocd.Key{}) && !strings.ContainsAny(name, "/*") {
		require.Equal(t, name, key.String())
	}
}

func TestRandomKeys(t *testing.T) {
	pieces := rapid.SampledFrom([]string{argocd.BlobKey, ".", "health", "useOpenLibs", "ignoreDifferences", "_", "all", "Job", "*", "/", ": ", "\n", "[", "true"})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 5), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		prefix := rapid.SampledFrom([]string{"", argocd.BlobKey, argocd.BlobKey + ".health."}).Draw(t, "prefix")
		anyKeyLoadsOrIsNamed(t, prefix+text.Draw(t, "key"), text.Draw(t, "value"))
	})
}

func FuzzKeys(f *testing.F) {
	f.Add(argocd.BlobKey+".health.batch_Job", "return {}")
	f.Add(argocd.BlobKey, "a/*: {ignoreDifferences: 'jsonPointers: [/a]'}")
	f.Fuzz(func(t *testing.T, name, value string) { anyKeyLoadsOrIsNamed(t, name, value) })
}
