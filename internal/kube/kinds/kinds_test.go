package kinds_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
)

func TestGuess(t *testing.T) {
	for _, c := range []struct {
		written, meant health.GroupKind
		verdict        kinds.Verdict
		misspelt       bool
	}{
		{"batch/Job", "batch/Job", kinds.Possible, false},
		{"*.example.com/*", "*.example.com/*", kinds.Possible, false},
		{"a.v1.example.com/Queue", "a.v1.example.com/Queue", kinds.Possible, false},
		{"example.com/queue", "example.com/Queue", kinds.LowerCase, false},
		{"example.com/queues", "example.com/Queue", kinds.Plural, true},
		{"batch.Job", "batch/Job", kinds.Impossible, true},
		{"Job/batch", "batch/Job", kinds.Impossible, true},
		{"core/Pod", "Pod", kinds.Impossible, true},
		{"apps/v1/Deployment", "apps/Deployment", kinds.Impossible, true},
		{"Ingress", "networking.k8s.io/Ingress", kinds.Impossible, true},
		{"example.com", "example.com/*", kinds.Impossible, true},
		{"cert-manager.io-Certificate", "cert-manager.io/Certificate", kinds.Impossible, true},
		{"example.com-queues", "example.com/Queue", kinds.Impossible, true},
		{"example.com/My-Queue", "example.com/My-Queue", kinds.Possible, false},
		{"example.com/policies", "example.com/Policy", kinds.Plural, true},
		{"networking.k8s.io/ingresses", "networking.k8s.io/Ingress", kinds.Impossible, true},
		{"rbac.authorization.k8s.io/ServiceAccount", "ServiceAccount", kinds.Impossible, true},
		{"networking.k8s.io/Newer", "networking.k8s.io/Newer", kinds.Possible, false},
		{"All", "*/*", kinds.Impossible, true},
		{"example/Queue", "FULL.GROUP/Queue", kinds.Impossible, true},
		{"example.com/Ｑueue", "example.com/Ｑueue", kinds.Possible, false},
	} {
		meant, verdict := kinds.Guess(c.written)
		assert.Equal(t, c.meant, meant, c.written)
		assert.Equal(t, c.verdict, verdict, c.written)
		_, misspelt := kinds.Misspelt(c.written)
		assert.Equal(t, c.misspelt, misspelt, c.written)
	}
}

func TestOnlyKubernetesOwnKindsStartWithAStatus(t *testing.T) {
	assert.True(t, kinds.StartsWithStatus("batch/Job"))
	assert.False(t, kinds.StartsWithStatus("ConfigMap"))
	assert.False(t, kinds.StartsWithStatus("example.com/Queue"))
}
