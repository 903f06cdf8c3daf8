package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

func (d *detector) findArgoCD(ctx context.Context) error {
	if err := d.readConfigMap(ctx); err != nil {
		return err
	}
	c, err := d.findController(ctx)
	if err != nil {
		return err
	}
	d.findVersion(c)
	if err := d.findUser(ctx, c); err != nil {
		return err
	}
	return d.findServerSideDiff(ctx, c)
}

func (d *detector) readConfigMap(ctx context.Context) error {
	name := d.ArgoCDNamespace + "/" + argocd.ConfigMapName
	cm, err := d.hub.CoreV1().ConfigMaps(d.ArgoCDNamespace).Get(ctx, argocd.ConfigMapName, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return d.noConfigMap(ctx)
	case apierrors.IsForbidden(err) && d.InstallationID.IsGiven:
		d.notef("assumed that %s exists and has the bundle, since you may not get it", name)
		return nil
	case apierrors.IsForbidden(err):
		const forbidden = "you may not get the ConfigMap %s, which has the installationID; " +
			"run as a user who may, or pass --installation-id (empty if there is none): %w"
		return fmt.Errorf(forbidden, name, err)
	case err != nil:
		return fmt.Errorf("read %s: %w", name, err)
	}

	d.findInstallationID(name, cm.Data)
	if !workload.IgnoresTTL(cm.Data) {
		d.notef("install the bundle first, with hookhealth merge or generate: %s lacks its ignoreDifferences "+
			"for a Job's TTL, so a parked TTL would make an Application OutOfSync", name)
	}
	return nil
}

func (d *detector) findInstallationID(name string, data map[string]string) {
	id := argocd.TrackingOf(data).InstallationID
	switch {
	case id != "":
		d.choose(d.InstallationID, id, fmt.Sprintf("the installationID in %s is %s", name, id))
	case d.InstallationID.Value != "":
		d.choose(d.InstallationID, "", name+" has no installationID")
	default:
		d.notef("chose no --installation-id, since %s has none; two Argo CDs on one cluster each need one", name)
	}
}

// noConfigMap returns an error that says what to pass.
func (d *detector) noConfigMap(ctx context.Context) error {
	const absent = "there is no %s in the namespace %s; pass --argocd-namespace"
	text := fmt.Sprintf(absent, argocd.ConfigMapName, d.ArgoCDNamespace)
	if elsewhere := d.namespacesWithConfigMap(ctx); elsewhere != nil {
		text += " (there is one in " + strings.Join(elsewhere, " and in ") + ")"
	}
	if d.Hub == nil {
		text += ", or --argocd-kubeconfig and --side if Argo CD is on another cluster"
	}
	return errors.New(text)
}

// namespacesWithConfigMap serves only as a hint, so it ignores errors.
func (d *detector) namespacesWithConfigMap(ctx context.Context) (namespaces []string) {
	named := metav1.ListOptions{FieldSelector: "metadata.name=" + argocd.ConfigMapName}
	list, err := d.hub.CoreV1().ConfigMaps("").List(ctx, named)
	if err != nil {
		return nil
	}
	for _, cm := range list.Items {
		namespaces = append(namespaces, cm.Namespace)
	}
	return namespaces
}

// versionLabel is set by the Helm chart, and not by the operator.
const versionLabel = "app.kubernetes.io/version"

func (d *detector) findVersion(c controller) {
	assumption := fmt.Sprintf("Argo CD %s, with the guard for the delete hooks of 3.4 and 3.5", argocd.Version{})
	if c.missing != "" {
		d.assume(d.ArgoCDVersion, assumption, c.missing)
		return
	}
	image, label := c.container.Image, c.pod.Labels[versionLabel]
	if version, err := argocd.ParseVersion(tagOf(image)); err == nil {
		d.choose(d.ArgoCDVersion, version.Full(), fmt.Sprintf("%s runs %s", c.name, image))
		return
	}
	if version, err := argocd.ParseVersion(label); err == nil {
		evidence := fmt.Sprintf("the Pods of %s have %s=%s", c.name, versionLabel, label)
		d.choose(d.ArgoCDVersion, version.Full(), evidence)
		return
	}
	d.assume(d.ArgoCDVersion, assumption, fmt.Sprintf("%s runs %s, which names no known version", c.name, image))
}

// tagOf returns "" for an image that has only a digest.
func tagOf(image string) string {
	image, _, _ = strings.Cut(image, "@")
	// A colon before the last slash is the registry's port.
	_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	return tag
}

// DefaultUser is the application controller of a standard installation.
func DefaultUser(argoCDNamespace string) string { return userOf(argoCDNamespace, controllerProgram) }

func userOf(namespace, account string) string {
	return "system:serviceaccount:" + namespace + ":" + account
}

func (d *detector) findUser(ctx context.Context, c controller) error {
	if d.Hub != nil {
		return d.findSpokeUser(ctx)
	}
	if c.missing != "" {
		d.assumeUser(c.missing)
		return nil
	}
	account := cmp.Or(c.pod.Spec.ServiceAccountName, "default")
	user := userOf(d.ArgoCDNamespace, account)
	evidence := fmt.Sprintf("%s runs as %s", c.name, account)
	if d.User.IsGiven {
		// The account's name alone would seem to agree with a flag that lacks the prefix.
		evidence = fmt.Sprintf("%s writes as %s", c.name, user)
	}
	d.choose(d.User, user, evidence)
	return nil
}

// findSpokeUser looks for the account that "argocd cluster add" makes. Only a
// Secret on the hub could say for certain who Argo CD logs in as.
func (d *detector) findSpokeUser(ctx context.Context) error {
	const namespace, account = "kube-system", "argocd-manager"
	const name = "ServiceAccount " + namespace + "/" + account

	_, err := d.cluster.CoreV1().ServiceAccounts(namespace).Get(ctx, account, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		d.assumeUser("the spoke has no " + name)
	case apierrors.IsForbidden(err):
		d.assumeUser("you may not get the spoke's " + name)
	case err != nil:
		return fmt.Errorf("read the spoke's %s: %w", name, err)
	default:
		const evidence = `the spoke has the account that "argocd cluster add" makes`
		d.choose(d.User, userOf(namespace, account), evidence)
	}
	return nil
}

func (d *detector) assumeUser(because string) {
	d.assume(d.User, "that Argo CD writes as "+DefaultUser(d.ArgoCDNamespace), because)
}
