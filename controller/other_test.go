package controller

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/health"
)

func TestAnAbsentKindIsWaitedFor(t *testing.T) {
	version := schema.GroupVersion{Group: "example.com", Version: "v1"}
	mapper := meta.NewDefaultRESTMapper([]schema.GroupVersion{version})
	kinds := []health.GroupKind{"example.com/Backup"}
	others, err := findOtherKinds(mapper, kinds)
	require.NoError(t, err)
	require.Equal(t, kinds, others.missing())

	mapper.Add(version.WithKind("Backup"), meta.RESTScopeNamespace)
	log, wakes := &journal{}, 0
	others.await(t.Context(), poll, log.logger(), func() { wakes++ })
	assert.Equal(t, 1, wakes)
	assert.Empty(t, others.missing())
	assert.Contains(t, log.String(), "waiting for its CRD")
}
