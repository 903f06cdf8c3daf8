package review

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

const dataLoss = "data-loss"

var dataLossRule = rule.Rule[Object]{
	ID:       dataLoss,
	Severity: finding.Error,
	If:       Object.losesData,
	Check:    checkDataLoss,
	Doc: "A volume claim, a Namespace or a well-known operator's database is pruned, made anew or deleted with its Application. So " +
		"is a volume or a StatefulSet whose policy deletes the storage. It is a warning if the data may survive, as on a volume that " +
		"is retained.",
}

func (o Object) losesData() bool {
	becomesHook := o.New != nil && o.New.IsHook && o.Old != nil && !o.Old.IsHook
	isPending := o.Deleted == change.OnRequest && (becomesHook || o.App.Start == change.DeletedOnRequest && o.App.Handover == "")
	return o.LosesData() || o.DropsClaims || o.startsOver() || o.Data.Loss != "" && isPending
}

// startsOver reports whether a StatefulSet gives way to one whose claims have other names.
func (o Object) startsOver() bool {
	return o.Data.LeavesClaims && o.Action == plan.Prune && o.successor() != ""
}

func checkDataLoss(o Object) []rule.Problem {
	if o.startsOver() {
		return []rule.Problem{{
			At: o.At(), Severity: finding.Warning, Fix: "give it its old name and namespace, or copy the data across",
			Message: fmt.Sprintf("%s starts with empty volumes, and the claims of %s stay behind", o.successor(), o.Name()),
		}}
	}
	if o.DropsClaims {
		return problem(o.At("spec", "replicas"),
			o.Name()+" is scaled down, and with whenScaled: Delete, Kubernetes deletes the claims of the Pods that go",
			"to keep them, set persistentVolumeClaimRetentionPolicy.whenScaled to Retain")
	}
	p := o.deletion()
	if o.Data.IsRetained {
		p.Message += "; its volume is retained, and no new claim binds to that until its claimRef is cleared"
	} else {
		p.Message += ", and with it " + o.Data.Loss
	}
	if o.MountedBy != nil {
		p.Message += fmt.Sprintf("; it is Terminating for as long as %s mounts it", o.MountedBy.Name())
	}
	if o.Data.IsRetained || o.App.Start == change.DeletedOnRequest {
		p.Severity = finding.Warning
	}
	return []rule.Problem{p}
}

// deletion says who deletes the object, and how to stop that.
func (o Object) deletion() rule.Problem {
	app, name, heir := o.App.Subject, o.Name(), o.App.Heir(o.Object)
	say := func(at rule.Place, fix, format string, args ...any) rule.Problem {
		return rule.Problem{At: at, Message: fmt.Sprintf(format, args...), Fix: fix}
	}
	noPrune := protectFirst(argocd.SyncOptionNoPrune)
	switch {
	case o.App.Handover != "":
		return say(o.At(), o.App.keepFirst(), "%s %s; its finalizer then deletes %s", app, o.App.Handover, name)
	case o.App.IsDeletion() && heir != "":
		return say(o.At(), o.App.keepFirst(), "%s goes, and unless %s syncs first, its finalizer deletes %s", app, heir, name)
	case o.App.IsDeletion():
		return say(o.At(), o.App.keepFirst(), "when %s goes, its finalizer deletes %s", app, name)
	case o.IsRaced:
		return say(o.At(), "merge the Application's new settings first, by themselves, and let that sync",
			"%s may see this commit before it gets its new settings, and then it deletes %s", app, name)
	case o.New != nil && o.New.IsHook:
		return say(o.At("metadata", "annotations"), "remove its hook annotations", "%s is a hook, so the next sync of %s deletes it", name, app)
	case o.Action == plan.Recreate:
		return say(o.At("metadata", "annotations", argocd.SyncOptionsAnnotation), o.withoutForce(),
			"%s has %s, so the sync of %s deletes it", name, argocd.SyncOptionForce, app)
	case heir != "":
		return say(o.At(), noPrune, "%s passes from %s to %s, and if the first syncs first, it prunes it", name, app, heir)
	case o.successor() != "":
		return say(o.At(), "give it its old name and namespace; or else, "+noPrune,
			"%s starts empty, and %s prunes %s", o.successor(), app, name)
	}
	return say(o.At(), noPrune, "%s prunes %s", app, name)
}

func (o Object) withoutForce() string {
	fix := "remove that option"
	if slices.Contains(o.Old.Options, argocd.SyncOptionForce) {
		fix += ", and take it off the live object with kubectl annotate, since Argo CD reads it there too"
	}
	return fix + "; to change an immutable field, add a second one under a new name, and move the data to that"
}

// successor returns a new object of the same kind, which is likely to be this one under another name.
func (o Object) successor() (name string) {
	for _, other := range o.App.Objects {
		if other.Kind == o.Kind && other.Action == plan.Create && (name == "" || other.ID.Name == o.ID.Name) {
			name = other.Name()
		}
	}
	return name
}

// keepFirst says how to keep an object from the cascade, which goes by what is live.
func (a Application) keepFirst() string {
	return protectFirst(argocd.SyncOptionNoDelete) + "; to keep every object, " + a.withoutCascade()
}

func (a Application) withoutCascade() string {
	if a.IsGenerated {
		return "first merge a change that gives the ApplicationSet syncPolicy.preserveResourcesOnDeletion, and no finalizer in its template"
	}
	return "first merge a change that takes the finalizer off the Application"
}
