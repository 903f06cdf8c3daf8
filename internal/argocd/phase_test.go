package argocd_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

func TestPhasesByVersion(t *testing.T) {
	for _, c := range []struct{ version, own, helm, want string }{
		{"2.8", "", "", "[Sync]"},
		{"2.8", "", "crd-install", "[Sync]"},
		{"2.8", "PostSync, PreSync,PreSync", "", "[PreSync PostSync]"},
		{"2.8", "", "post-upgrade,pre-install", "[PreSync PostSync]"},
		{"2.8", "SyncFail", "pre-install", "[SyncFail]"},
		{"2.8", "presync", "post-install", "[PostSync]"},
		{"3.6", "presync", "", "[]"},
		{"3.6", "", "test,pre-rollback", "[]"},
		{"3.6", "Skip", "pre-install", "[]"},
		{"3.6", "Skip,Sync", "", "[Sync]"},
		{"3.6", "Skip", "post-delete", "[PostDelete]"},
		{"3.6", "PostDelete", "pre-install", "[PreSync PostDelete]"},

		{"2.9", "PostDelete", "", "[]"},
		{"2.10.0", "PostDelete", "", "[PostDelete]"},
		{"3.2", "", "pre-delete", "[]"},
		{"3.3.0", "", "pre-delete", "[PreDelete]"},

		{"3.3.2", "PreSync,PostDelete", "", "[PreSync]"},
		{"3.3.3", "PreSync,PostDelete", "", "[PostDelete]"},
		{"3.3.5", "PreSync,PostDelete", "", "[PreSync PostDelete]"},
		{"3.2", "PreSync", "post-delete", "[PreSync PostDelete]"},
		{"3.3.0", "PreSync", "post-delete", "[PostDelete]"},
	} {
		version, err := argocd.ParseVersion(c.version)
		require.NoError(t, err)
		annotations := map[string]string{}
		if c.own != "" {
			annotations[argocd.HookAnnotation] = c.own
		}
		if c.helm != "" {
			annotations[argocd.HelmHookAnnotation] = c.helm
		}
		assert.Equal(t, c.want, fmt.Sprint(version.Hook(annotations).Phases), "%+v", c)
	}
}
