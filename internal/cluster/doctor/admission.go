package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/cluster/detect"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// checkAdmission finds each account that Argo CD writes Jobs as and that admission was not given.
// Under label tracking, admission passes over those Jobs.
func (e *exam) checkAdmission(ctx context.Context) {
	if !e.settings.ByLabel {
		return
	}
	installs, unread := e.live.Admissions(ctx)
	if installs == nil && (unread == nil || e.controllerIsAbsent) {
		return
	}
	controller, version, err := detect.Controller(ctx, e.typedHub, e.ArgoCDNamespace)
	if !detect.TracksByLabel(e.settings.Tracking, cmp.Or(version, e.Policy.Version)) {
		return
	}
	impersonation, projectsErr := detect.ReadImpersonation(ctx, e.live.Hub, e.ArgoCDNamespace, e.settingsData)
	if err := cmp.Or(unread, err, projectsErr); err != nil {
		failure := whyUnread(err, "list mutating webhooks and policies, and the AppProjects in "+e.ArgoCDNamespace)
		e.reportUnknownAccount(failure.why, failure.fix)
		return
	}

	missed := map[string][]string{} // the Applications, by user
	evidence := map[string]string{}
	var known []string
	manager := e.manager(ctx)
	for _, app := range e.applications {
		for _, users := range e.usersAdmittedFor(app, installs) {
			account := e.writerOf(app, users, impersonation, controller, manager)
			if account.Evidence != "" && !slices.Contains(users, account.User) && !slices.Contains(missed[account.User], app.Name) {
				missed[account.User] = append(missed[account.User], app.Name)
				evidence[account.User] = cmp.Or(evidence[account.User], account.Evidence)
				known = append(known, users...)
			}
		}
	}
	if missed[""] != nil {
		e.reportUnknownAccount(evidence[""], "check that hookhealth manifests was given each account that Argo CD syncs as, with --argocd-user")
		delete(missed, "")
	}

	// The flag replaces the default, so the advice repeats the users that are there.
	all := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(known, maps.Keys(missed)))))
	fix := "print and apply hookhealth manifests again, with --argocd-user=" + strings.Join(all, " --argocd-user=")
	for _, user := range slices.Sorted(maps.Keys(missed)) {
		const message = "admission parks no TTL for %s: Argo CD tracks by label, and admission was not given its user %s (%s)"
		e.report("argocd-user", finding.Warning, "Cluster//", fmt.Sprintf(message, firstFew(missed[user]), user, evidence[user]), fix)
	}
}

func (e *exam) reportUnknownAccount(why, fix string) {
	e.report("not-examined", finding.Note, "Cluster//",
		"Argo CD tracks by label, and whether admission knows the user that it writes as was not checked, since "+why, fix)
}

func (e *exam) manager(ctx context.Context) detect.Account {
	account, err := detect.Manager(ctx, e.typed)
	if err != nil {
		account.Evidence = whyUnread(err, "").why
	}
	return account
}

// usersAdmittedFor returns the users that admission knows, for each namespace that it covers in which an
// Application has a Job or Workflow.
func (e *exam) usersAdmittedFor(app *argocd.Application, installs []admission.Installed) (admitted [][]string) {
	if e.placeOf(app) != here || cmp.Or(app.Status.ControllerNamespace, e.ArgoCDNamespace) != e.ArgoCDNamespace {
		return nil
	}
	seen := map[string]bool{}
	for _, r := range slices.Concat(app.Status.Resources, app.Results()) {
		if seen[r.Namespace] || r.GroupKind() != workload.Job.GroupKind() && r.GroupKind() != workload.Workflow.GroupKind() {
			continue
		}
		seen[r.Namespace] = true
		var users []string
		for _, install := range installs {
			if install.Namespaces.Matches(e.inventory.namespaces[r.Namespace]) {
				users = append(users, install.Users...)
			}
		}
		if users != nil {
			admitted = append(admitted, users)
		}
	}
	return admitted
}

// writerOf returns who an Application's syncs write as. It is zero where the users that admission
// was given are better evidence than any that doctor has.
func (e *exam) writerOf(
	app *argocd.Application, given []string, impersonation detect.Impersonation, controller, manager detect.Account,
) detect.Account {
	server := e.serverOf(app)
	if server == "" && len(impersonation[app.Spec.Project]) > 0 {
		return detect.Account{Evidence: "sync impersonation is on, and the address of " + app.Spec.Destination.Name + " is not known"}
	}
	if account := impersonation.AccountOf(app, server); account.User != "" {
		return account
	}

	isInCluster := e.addressOf(app) == argocd.InClusterServer
	isDefault := !slices.ContainsFunc(given, func(user string) bool { return user != detect.DefaultUser(e.ArgoCDNamespace) })
	switch {
	case slices.Contains(given, detect.ManagerUser):
		// "argocd cluster add" can give Argo CD that account on its own cluster too.
		return detect.Account{}
	case isInCluster && (controller.User != "" || isDefault):
		return controller
	case isDefault:
		return manager
	}
	return detect.Account{}
}
