package kube_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
)

func kindOf(o kube.Object) health.GroupKind { return o.Kind }

func TestMapKeepsOrderAndGoesOnPastFaults(t *testing.T) {
	t.Chdir(t.TempDir())
	const file = "{apiVersion: v1, kind: A}\n---\n[{apiVersion: v1, kind: B}, not an object]\n"
	require.NoError(t, os.WriteFile("a.yaml", []byte(file), 0o600))
	require.NoError(t, os.Mkdir("folder", 0o700))
	require.NoError(t, os.Symlink("absent", "folder/broken.yaml"))
	paths := kube.List([]string{"a.yaml", "folder", "-"}, strings.NewReader("{apiVersion: v1, kind: C}"), true)

	var kinds []health.GroupKind
	var errs []error
	for outcome := range kube.Map(kube.Files(paths), kindOf) {
		assert.Empty(t, outcome.Note)
		kinds = append(kinds, outcome.Results...)
		if outcome.Err != nil {
			errs = append(errs, outcome.Err)
		}
	}
	assert.Equal(t, []health.GroupKind{"A", "B", "C"}, kinds)
	require.Len(t, errs, 2)
	require.ErrorContains(t, errs[0], "a.yaml:3:29: not a Kubernetes object")
	require.ErrorIs(t, errs[1], fs.ErrNotExist)
}

func TestAnEmptyInputYieldsNothing(t *testing.T) {
	assert.Empty(t, slices.Collect(kube.Map(kube.Stream("in", strings.NewReader("")).Files, kindOf)))
}

func TestWhatIsAList(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod}"
	for text, want := range map[string][]health.GroupKind{
		"# nothing": nil,
		"{apiVersion: v1, kind: List, items: null}":                       nil,
		"{apiVersion: batch/v1, kind: JobList, items: [{}, " + pod + "]}": {"batch/Job", "Pod"},
		"kind: List\nitems: [" + pod + ", [" + pod + "]]":                 {"Pod", "Pod"},
		"{apiVersion: a.com/v1, kind: Basket, items: [" + pod + "]}":      {"Pod"},
		"{apiVersion: a.com/v1, kind: Basket, items: [apples]}":           {"a.com/Basket"},
		"{apiVersion: a.com/v1, kind: AccessList}":                        {"a.com/AccessList"},
		"{apiVersion: a.com/v1, kind: AccessList, items: null, spec: {}}": {"a.com/AccessList"},
	} {
		var kinds []health.GroupKind
		for outcome := range kube.Map(kube.Stream("in", strings.NewReader(text)).Files, kindOf) {
			require.NoError(t, outcome.Err, text)
			kinds = append(kinds, outcome.Results...)
		}
		assert.Equal(t, want, kinds, text)
	}
}

func TestAListOfCountlessEmptyItemsIsRefused(t *testing.T) {
	text := `{"apiVersion": "v1", "kind": "PodList", "items": [` + strings.Repeat("{},", 50_000) + "{}]}"
	outcomes := slices.Collect(kube.Map(kube.Stream("in", strings.NewReader(text)).Files, kindOf))
	assert.EqualError(t, outcomes[0].Err, "in:1:1: the List has more than the limit of 50000 items; split it")
}
