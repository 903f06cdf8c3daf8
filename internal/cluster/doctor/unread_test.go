package doctor

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	typedfake "k8s.io/client-go/kubernetes/fake"
	metadatafake "k8s.io/client-go/metadata/fake"
	clienttesting "k8s.io/client-go/testing"
)

func failWith(err error) clienttesting.ReactionFunc {
	return func(clienttesting.Action) (bool, runtime.Object, error) { return true, nil, err }
}

var forbidden = apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no rule allows it"))

func TestAFailedListHasItsOwnCause(t *testing.T) {
	const conversion = "conversion webhook for example.com/v1, Kind=Queue failed: no endpoints"
	for _, c := range []struct {
		err      error
		why, fix string
	}{
		{forbidden, "you lack the right", "run as a user who can list them"},
		{apierrors.NewUnauthorized(""), "did not accept your credentials", "log in"},
		{apierrors.NewNotFound(schema.GroupResource{}, ""), "does not serve that", "if a CRD or an API was just changed"},
		{apierrors.NewInternalError(errors.New(conversion)), "a conversion webhook fails: .*no endpoints", "repair the webhook"},
		{apierrors.NewTooManyRequests(conversion, 1), "a conversion webhook fails", "repair the webhook"},
		{apierrors.NewTooManyRequests("slow down", 1), "too busy", "run doctor again later"},
		{apierrors.NewServiceUnavailable("no backend"), "unavailable: no backend", "see which API is down"},
		{apierrors.NewTimeoutError("", 0), "timed out", "run doctor again"},
		{&url.Error{Op: "Get", Err: context.DeadlineExceeded}, "timed out", "run doctor again"},
		{&url.Error{Op: "Get", Err: syscall.ECONNRESET}, "the connection failed", "check your connection"},
		{apierrors.NewInternalError(errors.New("cannot decrypt")), "the request failed: .*cannot decrypt", "deal with that"},
	} {
		p := newPatient(t, configMap, waitingApp("shop", "name: eu"))
		p.clients.metadata.(*metadatafake.FakeMetadataClient).PrependReactor("list", "deployments", failWith(c.err))
		p.clients.typed.(*typedfake.Clientset).PrependReactor("list", "secrets", failWith(c.err))
		text := p.diagnosis(t)
		assert.Regexp(t, "deployments.apps could not be listed, .*"+c.why+".*\n  fix: "+c.fix, text)
		assert.Regexp(t, "each cluster's address could not be listed, .*"+c.why, text)
		assert.Equal(t, apierrors.IsForbidden(c.err), strings.Contains(text, "run as a user"), text)
	}
}

func TestKindsWithOneCauseShareANote(t *testing.T) {
	p := newPatient(t, configMap, read(t, "testdata/stuck.yaml"))
	client := p.clients.metadata.(*metadatafake.FakeMetadataClient)
	client.PrependReactor("list", "pods", failWith(forbidden))
	client.PrependReactor("list", "secrets", failWith(forbidden))
	client.PrependReactor("list", "deployments", failWith(context.DeadlineExceeded))
	text := p.diagnosis(t)
	assert.Contains(t, text, "note: pods, secrets could not be listed, and may hide a leak, since you lack the right")
	assert.Contains(t, text, "note: deployments.apps could not be listed, and may hide a leak, since the request timed out")
	assert.Regexp(t, "panicked: .* waits for nothing that could be listed", text)
}

func TestAnUnknownClusterNameIsNoLackOfRights(t *testing.T) {
	text := newPatient(t, configMap, waitingApp("shop", "name: eu")).diagnosis(t)
	assert.Contains(t, text, "no cluster Secret in argocd has that name")
	assert.NotContains(t, text, "run as a user")
}
