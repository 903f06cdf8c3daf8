package live_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
)

func TestRemainingTellsInstallsApart(t *testing.T) {
	const webhook = "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: %s}}"
	client := clientOf(fakecluster.New(t,
		fmt.Sprintf(webhook, "hookhealth"), fmt.Sprintf(webhook, "hookhealth.blue"), fmt.Sprintf(webhook, "hookhealthy")))
	const plain, blue = "MutatingWebhookConfiguration hookhealth", "MutatingWebhookConfiguration hookhealth.blue"

	for namespace, want := range map[string][]string{"": {plain, blue}, "hookhealth": {plain}, "blue": {blue}, "red": nil} {
		parts, err := client.Remaining(t.Context(), namespace)
		require.NoError(t, err)
		assert.ElementsMatch(t, want, parts, namespace)
	}
}

func TestForbiddenIsNotAbsent(t *testing.T) {
	forbidden := apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))
	cluster := fakecluster.New(t)
	cluster.Fail("list", "mutatingadmissionpolicybindings", forbidden)
	cluster.Fail("list", "leases", forbidden)

	_, err := clientOf(cluster).Remaining(t.Context(), "")
	assert.EqualError(t, err,
		"you lack the right to list mutatingadmissionpolicybindings.admissionregistration.k8s.io, leases.coordination.k8s.io; run as a user who can")
}
