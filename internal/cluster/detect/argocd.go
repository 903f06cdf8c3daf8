package detect

import (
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
	if err := d.findUsers(ctx, c); err != nil {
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
			"run as a user who may, or pass --installation-id (empty if there is none): %s"
		// Wrapping the cause would bring the command line's general advice too.
		return fmt.Errorf(forbidden, name, err.Error())
	case err != nil:
		return fmt.Errorf("read %s: %w", name, err)
	}

	d.settings, d.tracking = cm.Data, argocd.TrackingOf(cm.Data)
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
	version, evidence := c.version()
	if version == (argocd.Version{}) {
		d.assume(d.ArgoCDVersion, fmt.Sprintf("Argo CD %s, with the guard for the delete hooks of 3.4 and 3.5", version), evidence)
	} else {
		d.choose(d.ArgoCDVersion, version.Full(), evidence)
	}
	d.version = version
	if given, err := argocd.ParseVersion(d.ArgoCDVersion.Value); err == nil {
		d.version = given
	}
}

// version is zero if nothing shows it.
func (c controller) version() (version argocd.Version, evidence string) {
	if c.missing != "" {
		return argocd.Version{}, c.missing
	}
	image, label := c.container.Image, c.pod.Labels[versionLabel]
	if version, err := argocd.ParseVersion(tagOf(image)); err == nil {
		return version, fmt.Sprintf("%s runs %s", c.name, image)
	}
	if version, err := argocd.ParseVersion(label); err == nil {
		return version, fmt.Sprintf("the Pods of %s have %s=%s", c.name, versionLabel, label)
	}
	return argocd.Version{}, fmt.Sprintf("%s runs %s, which names no known version", c.name, image)
}

// tagOf returns "" for an image that has only a digest.
func tagOf(image string) string {
	image, _, _ = strings.Cut(image, "@")
	// A colon before the last slash is the registry's port.
	_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	return tag
}
