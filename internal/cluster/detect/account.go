package detect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// This file finds who Argo CD writes as. Under label tracking, admission knows its Jobs by nothing else.

// An Account is a user that Argo CD writes as.
type Account struct {
	// User is empty if it is not known.
	User string
	// Evidence says how it is known, or why not, as a clause that can follow "since".
	Evidence string
}

// ManagerUser is the account that "argocd cluster add" makes.
const ManagerUser = "system:serviceaccount:kube-system:argocd-manager"

// DefaultUser is the application controller of a standard installation.
func DefaultUser(argoCDNamespace string) string { return userOf(argoCDNamespace, controllerProgram) }

func userOf(namespace, account string) string {
	return "system:serviceaccount:" + namespace + ":" + account
}

// TracksByLabel reports whether an Argo CD leaves its objects without a tracking ID.
func TracksByLabel(tracking argocd.Tracking, version argocd.Version) bool {
	return tracking.ByLabel && (!tracking.ByAnnotation || version.Has(argocd.LabelsByDefault))
}

// Controller returns the application controller's account, and its version, which is zero if nothing shows it.
func Controller(ctx context.Context, hub kubernetes.Interface, namespace string) (Account, argocd.Version, error) {
	d := &detector{Options: Options{ArgoCDNamespace: namespace}, hub: hub}
	c, err := d.findController(ctx)
	version, _ := c.version()
	return c.account(namespace), version, err
}

func (c controller) account(namespace string) Account {
	if c.missing != "" {
		return Account{Evidence: c.missing}
	}
	name := cmp.Or(c.pod.Spec.ServiceAccountName, "default")
	return Account{User: userOf(namespace, name), Evidence: c.name + " runs as " + name}
}

// Manager looks on a spoke for [ManagerUser]. Only a Secret on the hub could say for certain who Argo CD logs in as.
func Manager(ctx context.Context, spoke kubernetes.Interface) (Account, error) {
	const name = "ServiceAccount kube-system/argocd-manager"
	_, err := spoke.CoreV1().ServiceAccounts("kube-system").Get(ctx, "argocd-manager", metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return Account{Evidence: "the spoke has no " + name}, nil
	case apierrors.IsForbidden(err):
		return Account{Evidence: "you may not get the spoke's " + name}, nil
	case err != nil:
		return Account{}, fmt.Errorf("read the spoke's %s: %w", name, err)
	}
	return Account{User: ManagerUser, Evidence: `the spoke has the account that "argocd cluster add" makes`}, nil
}

func (d *detector) findUsers(ctx context.Context, c controller) (err error) {
	own := c.account(d.ArgoCDNamespace)
	if d.Hub != nil {
		if own, err = Manager(ctx, d.cluster); err != nil {
			return err
		}
	}
	// A tracking ID tells admission enough, so no further account needs to be trusted.
	needsAll := TracksByLabel(d.tracking, d.version)
	accounts := []Account{own}
	if needsAll {
		impersonated, err := d.findImpersonated(ctx)
		if err != nil {
			return err
		}
		accounts = append(accounts, impersonated...)
	}

	for _, account := range accounts {
		switch {
		case account.User != "":
			d.chooseUser(account)
		case d.User.IsGiven:
		case needsAll:
			d.UserUnknown = cmp.Or(d.UserUnknown, account.Evidence)
		default:
			d.assume(d.User, "that Argo CD writes as "+DefaultUser(d.ArgoCDNamespace), account.Evidence)
		}
	}
	return nil
}

func (d *detector) chooseUser(account Account) {
	switch {
	case !d.User.IsGiven:
		d.choose(d.User, account.User, account.Evidence)
	case !slices.Contains(strings.Split(d.User.Value, ","), account.User):
		d.choose(d.User, account.User, "Argo CD writes as "+account.User+": "+account.Evidence)
	}
}
