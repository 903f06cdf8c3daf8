package argocdcm_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
)

func TestIndexMissesNoPairThatMeets(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "a", "b", "b", ".", "*", "*", "?", "[ab]", "{a,b}", "{a/b,b}", `\a`}
	part := func() string {
		text := ""
		for range 1 + random.IntN(3) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	var names []health.GroupKind
	var index argocdcm.Index
	for i := range 200 {
		name := health.GroupKind(part())
		if i%5 != 0 {
			name = health.NewGroupKind(part(), part())
		}
		names = append(names, name)
		index.Add(name)
	}

	pairs := 0
	for _, name := range names {
		near := slices.Collect(index.Near(name))
		require.IsIncreasing(t, near)
		for i, other := range names {
			if argocdcm.GlobsOverlap(name, other) {
				pairs++
				require.True(t, slices.Contains(near, i), "%s is not near %s", other, name)
			}
		}
	}
	assert.Greater(t, pairs, 5*len(names))
}

func TestIndexRulesOutNamesByEachEnd(t *testing.T) {
	var index argocdcm.Index
	for _, name := range []health.GroupKind{"*.a.io/*", "*.b.io/*", "s3.*/*", "*/Queue*", "*/*Set", "s3.a.io/Bucket", "*"} {
		index.Add(name)
	}
	for name, want := range map[health.GroupKind][]int{
		"s3.a.io/Bucket":    {0, 2, 5, 6},
		"sqs.b.io/QueueSet": {1, 3, 4, 6},
		"*.c.io/Topic":      {2, 6},
	} {
		assert.Equal(t, want, slices.Collect(index.Near(name)), name)
	}
}
