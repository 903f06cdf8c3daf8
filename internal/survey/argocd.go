package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/controller/workload"
)

func (s *survey) findArgoCD(ctx context.Context) error {
	if err := s.readConfigMap(ctx); err != nil {
		return err
	}
	c, err := s.findController(ctx)
	if err != nil {
		return err
	}
	s.findVersion(c)
	if err := s.findUser(ctx, c); err != nil {
		return err
	}
	return s.findServerSideDiff(ctx, c)
}

func (s *survey) readConfigMap(ctx context.Context) error {
	name := s.ArgoCDNamespace + "/" + argocd.ConfigMapName
	cm, err := s.hub.CoreV1().ConfigMaps(s.ArgoCDNamespace).Get(ctx, argocd.ConfigMapName, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return s.noConfigMap(ctx)
	case apierrors.IsForbidden(err) && s.isGiven("installation-id"):
		s.notef("assumed that %s exists and has the bundle, since you may not get it", name)
		return nil
	case apierrors.IsForbidden(err):
		const forbidden = "you may not get the ConfigMap %s, which has the installationID; " +
			"run as a user who may, or pass --installation-id (empty if there is none): %w"
		return fmt.Errorf(forbidden, name, err)
	case err != nil:
		return fmt.Errorf("read %s: %w", name, err)
	}

	s.findInstallationID(name, cm.Data)
	if !workload.IgnoresTTL(cm.Data) {
		s.notef("install the bundle first, with hookhealth merge or generate: %s lacks its ignoreDifferences "+
			"for a Job's TTL, so a parked TTL would make an Application OutOfSync", name)
	}
	return nil
}

func (s *survey) findInstallationID(name string, data map[string]string) {
	id := argocd.TrackingOf(data).InstallationID
	switch {
	case id != "":
		s.choose("installation-id", id, fmt.Sprintf("the installationID in %s is %s", name, id))
	case s.Given["installation-id"] != "":
		s.choose("installation-id", "", name+" has no installationID")
	default:
		s.notef("chose no --installation-id, since %s has none; two Argo CDs on one cluster each need one", name)
	}
}

// noConfigMap returns an error that says what to pass.
func (s *survey) noConfigMap(ctx context.Context) error {
	const absent = "there is no %s in the namespace %s; pass --argocd-namespace"
	text := fmt.Sprintf(absent, argocd.ConfigMapName, s.ArgoCDNamespace)
	if elsewhere := s.namespacesWithConfigMap(ctx); elsewhere != nil {
		text += " (there is one in " + strings.Join(elsewhere, " and in ") + ")"
	}
	if s.Hub == nil {
		text += ", or --argocd-kubeconfig and --side if Argo CD is on another cluster"
	}
	return errors.New(text)
}

// namespacesWithConfigMap serves only as a hint, so it ignores errors.
func (s *survey) namespacesWithConfigMap(ctx context.Context) (namespaces []string) {
	named := metav1.ListOptions{FieldSelector: "metadata.name=" + argocd.ConfigMapName}
	list, err := s.hub.CoreV1().ConfigMaps("").List(ctx, named)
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

func (s *survey) findVersion(c controller) {
	assumption := fmt.Sprintf("Argo CD %s, with the guard for the delete hooks of 3.4 and 3.5", argocd.Version{})
	if c.missing != "" {
		s.assume("argocd-version", assumption, c.missing)
		return
	}
	image, label := c.container.Image, c.pod.Labels[versionLabel]
	if version, err := argocd.ParseVersion(tagOf(image)); err == nil {
		s.choose("argocd-version", version.Full(), fmt.Sprintf("%s runs %s", c.name, image))
		return
	}
	if version, err := argocd.ParseVersion(label); err == nil {
		evidence := fmt.Sprintf("the Pods of %s have %s=%s", c.name, versionLabel, label)
		s.choose("argocd-version", version.Full(), evidence)
		return
	}
	s.assume("argocd-version", assumption, fmt.Sprintf("%s runs %s, which names no known version", c.name, image))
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

func (s *survey) findUser(ctx context.Context, c controller) error {
	if s.Hub != nil {
		return s.findSpokeUser(ctx)
	}
	if c.missing != "" {
		s.assumeUser(c.missing)
		return nil
	}
	account := cmp.Or(c.pod.Spec.ServiceAccountName, "default")
	user := userOf(s.ArgoCDNamespace, account)
	evidence := fmt.Sprintf("%s runs as %s", c.name, account)
	if s.isGiven("argocd-user") {
		// The account's name alone would seem to agree with a flag that lacks the prefix.
		evidence = fmt.Sprintf("%s writes as %s", c.name, user)
	}
	s.choose("argocd-user", user, evidence)
	return nil
}

// findSpokeUser looks for the account that "argocd cluster add" makes. Only a
// Secret on the hub could say for certain who Argo CD logs in as.
func (s *survey) findSpokeUser(ctx context.Context) error {
	const namespace, account = "kube-system", "argocd-manager"
	const name = "ServiceAccount " + namespace + "/" + account

	_, err := s.cluster.CoreV1().ServiceAccounts(namespace).Get(ctx, account, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		s.assumeUser("the spoke has no " + name)
	case apierrors.IsForbidden(err):
		s.assumeUser("you may not get the spoke's " + name)
	case err != nil:
		return fmt.Errorf("read the spoke's %s: %w", name, err)
	default:
		const evidence = `the spoke has the account that "argocd cluster add" makes`
		s.choose("argocd-user", userOf(namespace, account), evidence)
	}
	return nil
}

func (s *survey) assumeUser(because string) {
	s.assume("argocd-user", "that Argo CD writes as "+DefaultUser(s.ArgoCDNamespace), because)
}
