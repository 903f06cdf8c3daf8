package argocd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

func TestHook(t *testing.T) {
	type annotations = map[string]string
	type phases = []argocd.Phase
	const own, helm = argocd.HookAnnotation, argocd.HelmHookAnnotation
	for _, c := range []struct {
		annotations annotations
		want        argocd.Hook
	}{
		{nil, argocd.Hook{Phases: phases{argocd.Sync}}},
		{annotations{own: "Skip"}, argocd.Hook{}},
		{annotations{own: "Skip", helm: "pre-upgrade"}, argocd.Hook{}},
		{annotations{own: "Skip", helm: "pre-upgrade,post-delete"}, argocd.Hook{IsHook: true, Phases: phases{argocd.PostDelete}, BeforeHookCreation: true}},
		{annotations{own: "Skip", helm: "pre-delete"}, argocd.Hook{IsHook: true, Phases: phases{argocd.PreDelete}, BeforeHookCreation: true}},
		{annotations{helm: "crd-install"}, argocd.Hook{Phases: phases{argocd.Sync}}},
		{annotations{own: "presync"}, argocd.Hook{IsHook: true, BeforeHookCreation: true}},
		{annotations{own: "PreSync, PreDelete"}, argocd.Hook{IsHook: true, Phases: phases{argocd.PreSync, argocd.PreDelete}, BeforeHookCreation: true}},
		{
			annotations{helm: "post-install,post-delete", argocd.HelmDeletePolicyAnnotation: "hook-failed", argocd.DeletePolicyAnnotation: "HookSucceeded"},
			argocd.Hook{IsHook: true, Phases: phases{argocd.PostSync, argocd.PostDelete}, HookSucceeded: true, HookFailed: true},
		},
	} {
		assert.Equal(t, c.want, argocd.Version{}.Hook(c.annotations), c.annotations)
	}
}

func TestATrackingIDNamesOneObject(t *testing.T) {
	id, err := argocd.ParseTrackingID("team_shop:batch/Job:prod/seed")
	require.NoError(t, err)
	assert.True(t, id.Names("batch/Job", "prod", "seed", ""))
	assert.False(t, id.Names("batch/Job", "prod", "seed-x7", "seed-"))
	assert.False(t, id.Names("batch/Job", "test", "seed", ""))
	namespace, name := argocd.SplitApp(id.App, "argocd")
	assert.Equal(t, "team/shop", namespace+"/"+name)

	generated, err := argocd.ParseTrackingID("shop:batch/Job:prod/")
	require.NoError(t, err)
	assert.True(t, generated.Names("batch/Job", "prod", "seed-x7", "seed-"))

	_, err = argocd.ParseTrackingID("shop")
	assert.ErrorContains(t, err, "is not APP:GROUP/KIND:NAMESPACE/NAME")
}
