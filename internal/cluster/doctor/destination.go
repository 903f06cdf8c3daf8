package doctor

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/cluster/detect"
)

// This file works out whether an Application deploys to the cluster that doctor
// is looking at. An object's absence means something only if it does.

// A place says whether a destination is this cluster.
type place int

const (
	inDoubt place = iota
	here
	elsewhere
)

// An atlas has what is known of the destinations.
type atlas struct {
	// addresses are those of the clusters that are registered by name.
	addresses map[string]string
	// unread is why the Secrets with those could not be listed.
	unread error
	// traced are the destinations whose Applications have their objects here.
	traced map[string]bool
	// knowsThisAddress is set if Argo CD uses the same address for this cluster as doctor does.
	knowsThisAddress bool
}

func (e *exam) locateApplications(ctx context.Context) {
	e.atlas = atlas{addresses: map[string]string{argocd.InClusterName: argocd.InClusterServer}, traced: map[string]bool{}}
	isByName := func(app *argocd.Application) bool {
		return app.Spec.Destination.Name != "" && app.Spec.Destination.Name != argocd.InClusterName
	}
	if slices.ContainsFunc(e.applications, isByName) {
		e.readClusterNames(ctx)
	}
	for _, app := range e.applications {
		address := e.addressOf(app)
		switch {
		case address == argocd.InClusterServer:
			// Where that is does not depend on any object.
		case address == detect.Normalize(e.Cluster.Host):
			e.atlas.knowsThisAddress = true
		case e.hasObjectsHere(app):
			e.atlas.traced[e.clusterOf(app)] = true
		}
	}
}

// readClusterNames takes each name and address from Argo CD's cluster Secrets.
// Few users may list those. Without them a name stays in doubt, and each finding
// that this affects says so.
func (e *exam) readClusterNames(ctx context.Context) {
	clusters := metav1.ListOptions{LabelSelector: "argocd.argoproj.io/secret-type=cluster"}
	secrets, err := e.typedHub.CoreV1().Secrets(e.ArgoCDNamespace).List(ctx, clusters)
	if err != nil {
		e.atlas.unread = err
		return
	}
	for _, secret := range secrets.Items {
		if name := string(secret.Data["name"]); name != "" {
			e.atlas.addresses[name] = string(secret.Data["server"])
		}
	}
}

// serverOf returns the address as Argo CD spells it, or "" if the destination has a name that cannot be looked up.
func (e *exam) serverOf(app *argocd.Application) string {
	return cmp.Or(app.Spec.Destination.Server, e.atlas.addresses[app.Spec.Destination.Name])
}

func (e *exam) addressOf(app *argocd.Application) string { return detect.Normalize(e.serverOf(app)) }

func (e *exam) clusterOf(app *argocd.Application) string {
	return cmp.Or(e.addressOf(app), app.Spec.Destination.Name)
}

// hasObjectsHere reports whether an object that the Application lists is here, with its mark.
func (e *exam) hasObjectsHere(app *argocd.Application) bool {
	// Another Argo CD would put the very same mark on the objects of an Application of this name.
	hasTwin := slices.ContainsFunc(e.inventory.applications[app.Name], func(other metav1.ObjectMeta) bool {
		return other.Namespace != app.Namespace || other.UID != app.UID
	})
	isMarked := func(r argocd.Result) bool { return e.inventory.marked[r.Resource] == app.Key() }
	hasMarked := slices.ContainsFunc(app.Status.Resources, isMarked) || slices.ContainsFunc(app.Results(), isMarked)
	return hasMarked && !hasTwin
}

func (e *exam) placeOf(app *argocd.Application) place {
	address := e.addressOf(app)
	onHub := e.Hub == nil || e.inventory.hasSettings
	isTraced := e.atlas.traced[e.clusterOf(app)]
	// Objects alone identify a spoke, and only if they point to one destination. On
	// the hub, an Application that is not in-cluster is far more likely to have namesakes.
	tracesAgree := !onHub && !e.atlas.knowsThisAddress && len(e.atlas.traced) == 1

	switch {
	case address == argocd.InClusterServer && onHub:
		return here
	case address == argocd.InClusterServer:
		return elsewhere
	case address == detect.Normalize(e.Cluster.Host):
		return here
	case isTraced && tracesAgree:
		return here
	case isTraced || address == "":
		return inDoubt
	case onHub || e.atlas.knowsThisAddress || tracesAgree:
		return elsewhere
	}
	return inDoubt
}

// answersFor reports whether this run should fail for an Application's own
// faults. A run on one spoke does not answer for the other clusters.
func (e *exam) answersFor(app *argocd.Application) bool {
	return e.Hub == nil || e.placeOf(app) == here
}

// whyUnseen says why the objects of an Application that is not known to deploy here were not examined.
func (e *exam) whyUnseen(app *argocd.Application) cause {
	to := cmp.Or(app.Spec.Destination.Server, app.Spec.Destination.Name, "a cluster that it does not name")
	const lookThere = "run doctor with that cluster's --context, and with --argocd-kubeconfig for Argo CD's cluster"
	if e.placeOf(app) == elsewhere {
		return cause{
			why: "it deploys to another cluster, " + to + ", so its objects were not examined",
			fix: lookThere,
		}
	}
	fix := "if it is this cluster, use a kubeconfig with the address that Argo CD has for it; if not, " + lookThere
	why := "it deploys to " + to + ", which may be another cluster, so its objects were not examined"
	switch {
	case e.addressOf(app) != "":
	case app.Spec.Destination.Name == "":
		fix = "give it a spec.destination.server or name"
	case e.atlas.unread != nil:
		unread := whyUnread(e.atlas.unread, "list Secrets in "+e.ArgoCDNamespace)
		why += "; the Secrets that give each cluster's address could not be listed, since " + unread.why
		fix = unread.fix + "; or " + lookThere
	default:
		why += "; no cluster Secret in " + e.ArgoCDNamespace + " has that name"
		fix = "correct spec.destination.name, or add that cluster to Argo CD"
	}
	return cause{why: why, fix: fix}
}
