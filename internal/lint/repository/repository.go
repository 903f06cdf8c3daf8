// Package repository holds lint's rules about what only a whole repository shows: an
// Application that cannot be rendered, and Applications that are at odds with each other.
//
// [Check] runs the rules about several Applications. A [Failure], a [Loss] and an
// [Unstable] object are the subjects of the others. Each rule is in a file named rule_*.go.
package repository

import (
	"cmp"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Whole repositories",
	Doc:   "These need [a repository's Applications](../repository.md) to be rendered, which `lint` does not do.",
	Rules: []rule.Any{
		missingSourceRule, renderFailedRule, lostFieldRule, unstableRenderRule,
		invalidApplicationRule, duplicateApplicationRule, sharedObjectRule, lateSiblingRule, projectForbidsRule,
	},
}

// An Application is one of a repository's.
type Application struct {
	rule.Context
	*argocd.Application
	// Manifest is its own, or the template of the set that generates it.
	Manifest *yamlfile.Node
	// DefinedBy says where that is, in words.
	DefinedBy string
	// Parent is the Application that syncs it. There is none for one that a set generates.
	Parent *Application
	// Host is the cluster that its Argo CD runs in, and Target the one that it syncs to.
	// Each is the same for one cluster, by whichever name that is known.
	Host, Target string
	// Destination has as many of that cluster's names as are known.
	Destination argocd.Destination
	// Objects are those that Argo CD holds.
	Objects []*order.Object
	// Area differs for two Applications that are only assumed to be of one Argo CD.
	Area string
	// Projects has each definition of its AppProject that the repository holds.
	Projects []argocd.Project
}

// A member is an Application among the others.
type member struct {
	*Application
	*index
}

type index struct {
	scope order.Scope
	// first has the first Application of each name.
	first map[applicationKey]*Application
	// holders has the Applications that sync each object, and makers those that make each Namespace or kind.
	holders, makers map[objectKey][]*Application
}

type applicationKey struct{ host, namespace, name string }

type objectKey struct {
	cluster string
	kube.ID
}

// Check returns the findings of each of the Applications that one installation has.
func Check(apps []*Application, scope order.Scope) map[*Application][]finding.Finding {
	x := &index{
		scope: scope, first: map[applicationKey]*Application{},
		holders: map[objectKey][]*Application{}, makers: map[objectKey][]*Application{},
	}
	for _, app := range apps {
		x.first[app.key()] = cmp.Or(x.first[app.key()], app)
		for _, o := range app.Objects {
			x.holders[x.keyOf(app, o)] = append(x.holders[x.keyOf(app, o)], app)
		}
		for _, made := range app.makes() {
			x.makers[made] = append(x.makers[made], app)
		}
	}
	findings := map[*Application][]finding.Finding{}
	for _, app := range apps {
		findings[app] = rule.Check(Family, member{app, x})
	}
	return findings
}

// IsAboutSeveral reports whether a finding comes from the objects of more than one Application.
func IsAboutSeveral(f finding.Finding) bool {
	return f.Rule == sharedObjectRule.ID || f.Rule == lateSiblingRule.ID
}

func (a *Application) key() applicationKey { return applicationKey{a.Host, a.Namespace, a.Name} }

func (x *index) keyOf(app *Application, o *order.Object) objectKey {
	return objectKey{app.Target, o.LiveID(app.Destination.Namespace, x.scope)}
}

// at returns the place of a field of the Application.
func (a *Application) at(path ...string) rule.Place { return a.At(a.Manifest.Get(path...)) }

func (a *Application) subject() string { return "Application/" + a.Name }
