package repository

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

var projectForbidsRule = rule.Rule[member]{
	ID:       "project-forbids",
	Severity: finding.Error,
	If:       func(m member) bool { return len(m.Projects) > 0 },
	Check:    checkProjectForbids,
	Doc: "An AppProject in the repository does not permit its Application's source, its destination, or the kind " +
		"or the namespace of one of its objects. Argo CD refuses the sync.",
}

// A ban is something that a project does not permit, and how to permit it.
type ban struct{ what, cure string }

func checkProjectForbids(m member) (problems []rule.Problem) {
	var bans []ban
	// examples has an object that each ban stops, unless it stops the Application as a whole.
	examples := map[ban]string{}
	for _, src := range m.Sources() {
		if m.isForbidden(func(p argocd.Project) bool { return p.PermitsSource(src.RepoURL) }) {
			url := redact.Text(src.RepoURL)
			bans = append(bans, ban{"the source " + url, "add " + url + " to its sourceRepos"})
		}
	}
	bans = append(bans, m.namespaceBans(m.Destination.Namespace)...)
	for _, o := range m.Objects {
		for _, b := range m.objectBans(o) {
			if o.IsSynced() && !slices.Contains(bans, b) {
				bans, examples[b] = append(bans, b), o.Subject()
			}
		}
	}
	project := "AppProject/" + cmp.Or(m.Spec.Project, "default")
	for _, b := range slices.Compact(bans) {
		problem := rule.Problem{
			At:      m.at("spec", "project"),
			Message: fmt.Sprintf("%s does not permit %s, so Argo CD refuses to sync %s", project, b.what, m.subject()),
			Fix:     fmt.Sprintf("in %s, %s, and take out any entry that bans it", project, b.cure),
		}
		if object := examples[b]; object != "" {
			problem.Message, problem.Fix = problem.Message+", which has "+object, "change or remove "+object+", or "+problem.Fix
		}
		problems = append(problems, problem)
	}
	return problems
}

// isForbidden is false if any definition of the project permits something.
func (m member) isForbidden(permits func(argocd.Project) bool) bool {
	return !slices.ContainsFunc(m.Projects, permits)
}

func (m member) namespaceBans(namespace string) []ban {
	to := m.Destination
	to.Namespace = namespace
	isPermitted := func(p argocd.Project) bool {
		if p.PermitsDestination(to) {
			return true
		}
		// A project may call the cluster by a name or an address that the repository does not give.
		return slices.ContainsFunc(p.Destinations, func(entry argocd.Destination) bool {
			guess := argocd.Destination{Name: cmp.Or(to.Name, entry.Name), Server: cmp.Or(to.Server, entry.Server), Namespace: namespace}
			return p.PermitsDestination(guess)
		})
	}
	if !m.isForbidden(isPermitted) {
		return nil
	}
	field, cluster := "server", to.Server
	if cluster == "" {
		field, cluster = "name", to.Name
	}
	return []ban{{
		fmt.Sprintf("the namespace %q of %s", namespace, cluster),
		fmt.Sprintf("add {%s: %q, namespace: %q} to its destinations", field, cluster, namespace),
	}}
}

func (m member) objectBans(o *order.Object) []ban {
	isClusterScoped, isKnown := m.scope(o.Kind)
	if !isKnown && len(m.bansAs(o, true)) == 0 {
		return nil
	}
	return m.bansAs(o, isClusterScoped)
}

func (m member) bansAs(o *order.Object, isClusterScoped bool) (bans []ban) {
	list := "clusterResourceWhitelist"
	if !isClusterScoped {
		bans, list = m.namespaceBans(cmp.Or(o.Namespace, m.Destination.Namespace)), strings.Replace(list, "cluster", "namespace", 1)
	}
	if m.isForbidden(func(p argocd.Project) bool { return p.PermitsKind(o.Kind, o.Name, isClusterScoped) }) {
		group, kind := o.Kind.Split()
		bans = append(bans, ban{"the kind " + string(o.Kind), fmt.Sprintf("have its %s allow {group: %q, kind: %s}", list, group, kind)})
	}
	return bans
}
