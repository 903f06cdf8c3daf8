package doctor

import (
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// This file says why something could not be read.

// whyUnread explains a request that failed. The right is what it needed, such as "list Pods in shop".
func whyUnread(err error, right string) cause {
	const again = "run doctor again"
	network, isNetwork := errors.AsType[net.Error](err)
	said := ": " + quote(err.Error())
	switch {
	case apierrors.IsForbidden(err):
		return cause{why: "you lack the right", fix: "run as a user who can " + right}
	case apierrors.IsUnauthorized(err):
		return cause{why: "the API server did not accept your credentials", fix: "log in, and " + again}
	case strings.Contains(err.Error(), "conversion webhook for"):
		// Only the text shows it: the status is 500, or 429 while the API server cannot fill its cache.
		return cause{
			why: "a conversion webhook fails" + said,
			fix: "repair the webhook that the kind's CRD names in spec.conversion",
		}
	case apierrors.IsNotFound(err) || apierrors.IsMethodNotSupported(err):
		return cause{why: "the API server does not serve that" + said, fix: "if a CRD or an API was just changed, " + again}
	case apierrors.IsServiceUnavailable(err):
		return cause{
			why: "the API is unavailable" + said,
			fix: "see which API is down with kubectl get apiservices, and repair the server behind it",
		}
	case apierrors.IsTooManyRequests(err):
		return cause{why: "the API server is too busy, or not ready" + said, fix: again + " later"}
	case apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) || errors.Is(err, context.DeadlineExceeded) ||
		isNetwork && network.Timeout():
		return cause{why: "the request timed out", fix: again + "; if it times out again, read the API server's log"}
	case isNetwork:
		return cause{why: "the connection failed" + said, fix: "check your connection to the API server, and " + again}
	}
	return cause{why: "the request failed" + said, fix: "deal with that, and " + again}
}

// whyUndiscovered explains an API that the API server names, and cannot give the kinds of.
func whyUndiscovered(api schema.GroupVersion, err error) cause {
	// With aggregated discovery, the API server says only that what it knows of the API is stale.
	_, isStale := errors.AsType[discovery.StaleGroupVersionError](err)
	if !isStale && !apierrors.IsServiceUnavailable(err) {
		return whyUnread(err, "get /apis/"+api.String())
	}
	return cause{
		why: "the aggregated API " + api.String() + " does not answer",
		fix: "see why with kubectl describe apiservice " + api.Version + "." + api.Group +
			", and repair the server behind it; if that was removed for good, delete the APIService",
	}
}

// reportUnlisted gives one note for each cause, with the names of all that it hides.
func (e *exam) reportUnlisted(unlisted map[cause][]string) {
	byWhy := func(a, b cause) int { return strings.Compare(a.why+a.fix, b.why+b.fix) }
	for _, c := range slices.SortedFunc(maps.Keys(unlisted), byWhy) {
		names := strings.Join(slices.Sorted(slices.Values(unlisted[c])), ", ")
		e.report("not-examined", finding.Note, "Cluster//", names+" could not be listed, and may hide a leak, since "+c.why, c.fix)
	}
}
