package detect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// Impersonation has the destinationServiceAccounts of each AppProject, in the order in which Argo CD tries them.
type Impersonation map[string][]kube.Fields

// ReadImpersonation returns nil unless the data of argocd-cm switches sync impersonation on.
func ReadImpersonation(ctx context.Context, hub dynamic.Interface, namespace string, settings map[string]string) (Impersonation, error) {
	if settings["application.sync.impersonation.enabled"] != "true" {
		return nil, nil
	}
	own, labelsOf := Impersonation{}, map[string]labels.Set{}
	projects := hub.Resource(live.Applications.GroupVersion().WithResource("appprojects")).Namespace(namespace)
	err := live.Each(ctx, projects, func(u *unstructured.Unstructured) {
		own[u.GetName()], labelsOf[u.GetName()] = kube.Fields(u.Object).List("spec", "destinationServiceAccounts"), u.GetLabels()
	})
	if err != nil {
		return nil, err
	}

	var globals []struct {
		ProjectName   string               `json:"projectName"`
		LabelSelector metav1.LabelSelector `json:"labelSelector"`
	}
	_ = yaml.Unmarshal([]byte(settings["globalProjects"]), &globals) // Argo CD too goes on without them.
	all := Impersonation{}
	for name, entries := range own {
		for _, global := range globals {
			selector, err := metav1.LabelSelectorAsSelector(&global.LabelSelector)
			if err == nil && selector.Matches(labelsOf[name]) {
				entries = slices.Concat(entries, own[global.ProjectName])
			}
		}
		all[name] = entries
	}
	return all, nil
}

// AccountOf returns who an Application's syncs write as, on the cluster with this address. It is zero if they impersonate nobody.
func (i Impersonation) AccountOf(app *argocd.Application, server string) Account {
	to, project := app.Spec.Destination.Namespace, cmp.Or(app.Spec.Project, "default")
	for _, entry := range i[project] {
		if !matches(entry.Text("server"), server) || !matches(entry.Text("namespace"), to) {
			continue
		}
		namespace, name, hasNamespace := strings.Cut(entry.Text("defaultServiceAccount"), ":")
		if !hasNamespace {
			namespace, name = cmp.Or(to, app.Namespace), namespace
		}
		return Account{User: userOf(namespace, name), Evidence: "the AppProject " + project + " has syncs of " + app.Name + " impersonate it"}
	}
	return Account{}
}

func matches(pattern, text string) bool {
	compiled, err := glob.Compile(pattern)
	return err == nil && compiled.Match(text)
}

// findImpersonated returns the accounts of the Applications that surely deploy here, and trusts none on a guess.
func (d *detector) findImpersonated(ctx context.Context) ([]Account, error) {
	hub, err := dynamic.NewForConfig(cmp.Or(d.Hub, d.Cluster))
	if err != nil {
		return nil, err
	}
	impersonation, err := ReadImpersonation(ctx, hub, d.ArgoCDNamespace, d.settings)
	var accounts []Account
	var inDoubt []string
	if impersonation != nil {
		err = live.Each(ctx, hub.Resource(live.Applications), func(u *unstructured.Unstructured) {
			app, err := argocd.ReadApplication(u.Object)
			isOfAnother := cmp.Or(app.Status.ControllerNamespace, app.Namespace) != d.ArgoCDNamespace
			if err != nil || isOfAnother || len(impersonation[app.Spec.Project]) == 0 {
				return
			}
			server, mayBeHere := d.serverOf(app.Spec.Destination)
			account := impersonation.AccountOf(app, server)
			switch {
			case server == "" && mayBeHere:
				inDoubt = append(inDoubt, app.Name)
			case server != "" && account.User != "" && !slices.ContainsFunc(accounts, func(a Account) bool { return a.User == account.User }):
				accounts = append(accounts, account)
			}
		})
	}

	const isOn = "sync impersonation is on"
	switch {
	case apierrors.IsForbidden(err):
		return []Account{{Evidence: isOn + ", and you may not list the AppProjects and Applications"}}, nil
	case err != nil:
		return nil, fmt.Errorf("list the AppProjects and Applications: %w", err)
	case impersonation == nil:
		return nil, nil
	case inDoubt != nil:
		doubt := fmt.Sprintf("%s, and nothing shows whether the destination of %s is this cluster", isOn, inDoubt[0])
		if len(inDoubt) > 1 {
			doubt += fmt.Sprintf(", or that of %d more", len(inDoubt)-1)
		}
		if accounts == nil {
			return []Account{{Evidence: doubt}}, nil
		}
		d.notef("%s; hookhealth doctor names each account that admission then lacks", doubt)
	}
	d.notef("%s, so run this again when an Application syncs as a new account; hookhealth doctor says when", isOn)
	return accounts, nil
}

// serverOf returns Argo CD's address for a destination, if that is surely this cluster. Only a Secret can resolve
// a name, and a spoke can have several addresses.
func (d *detector) serverOf(to argocd.Destination) (server string, mayBeHere bool) {
	if to.Server == "" && to.Name == argocd.InClusterName {
		to.Server = argocd.InClusterServer
	}
	switch address := Normalize(to.Server); {
	case address == argocd.InClusterServer && d.Hub != nil:
		return "", false
	case address == argocd.InClusterServer || address == Normalize(d.Cluster.Host):
		return to.Server, true
	}
	return "", to.Server == "" || d.Hub != nil
}

// Normalize returns one spelling for the address of a cluster.
func Normalize(address string) string {
	address = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(address), "/"), ":443")
	if address == argocd.InClusterServer+".cluster.local" {
		return argocd.InClusterServer
	}
	return address
}
