package detect

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The application controller takes server-side diff from a flag, or else from a
// variable. The plain manifests and the Helm chart fill that from a ConfigMap, and
// the operator does not.
const (
	diffFlag      = "--server-side-diff-enabled"
	diffVariable  = "ARGOCD_APPLICATION_CONTROLLER_SERVER_SIDE_DIFF"
	diffConfigMap = "argocd-cmd-params-cm"
	diffKey       = "controller.diff.server.side"
)

// A setting is a value, and a clause that says where it is or why it is unknown.
type setting struct {
	value, evidence string
	isUnknown       bool
}

func (d *detector) findServerSideDiff(ctx context.Context, c controller) error {
	const flag = "argocd-server-side-diff"
	diff, err := d.diffSetting(ctx, c)
	if err != nil {
		return err
	}
	if diff.isUnknown {
		d.assume(flag, "that server-side diff is not on for every Application", diff.evidence)
		return nil
	}
	d.choose(flag, strconv.FormatBool(strings.EqualFold(diff.value, "true")), diff.evidence)
	return nil
}

func (d *detector) diffSetting(ctx context.Context, c controller) (setting, error) {
	if c.missing != "" {
		return d.configMapKey(ctx, diffConfigMap, diffKey)
	}
	// In each of these lists, the last entry wins.
	for _, word := range slices.Backward(commandLine(c.container)) {
		name, value, hasValue := strings.Cut(word, "=")
		if name == diffFlag {
			isOn, _ := strconv.ParseBool(value) // Argo CD does not start with a bad value.
			return setting{value: strconv.FormatBool(isOn || !hasValue), evidence: c.name + " passes " + word}, nil
		}
	}
	unset := setting{evidence: c.name + " does not switch it on"}
	for _, variable := range slices.Backward(c.container.Env) {
		if variable.Name != diffVariable {
			continue
		}
		found, err := d.valueOf(ctx, c, variable)
		if err != nil || found.value != "" || found.isUnknown {
			return found, err
		}
		// An optional key that is absent leaves the variable as it was.
		unset = found
	}
	for _, source := range slices.Backward(c.container.EnvFrom) {
		key, fits := strings.CutPrefix(diffVariable, source.Prefix)
		if !fits || source.ConfigMapRef == nil {
			continue
		}
		found, err := d.configMapKey(ctx, source.ConfigMapRef.Name, key)
		if err != nil || found.value != "" || found.isUnknown {
			return found, err
		}
	}
	return unset, nil
}

func (d *detector) valueOf(ctx context.Context, c controller, variable corev1.EnvVar) (setting, error) {
	from := variable.ValueFrom
	switch {
	case from == nil:
		evidence := fmt.Sprintf("%s sets %s=%s", c.name, variable.Name, variable.Value)
		return setting{value: variable.Value, evidence: evidence}, nil
	case from.ConfigMapKeyRef != nil:
		return d.configMapKey(ctx, from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Key)
	}
	return setting{isUnknown: true, evidence: fmt.Sprintf("%s takes %s from no ConfigMap", c.name, variable.Name)}, nil
}

func (d *detector) configMapKey(ctx context.Context, name, key string) (setting, error) {
	cm, err := d.hub.CoreV1().ConfigMaps(d.ArgoCDNamespace).Get(ctx, name, metav1.GetOptions{})
	name = d.ArgoCDNamespace + "/" + name
	switch {
	case apierrors.IsNotFound(err):
		return setting{evidence: "there is no ConfigMap " + name}, nil
	case apierrors.IsForbidden(err):
		return setting{isUnknown: true, evidence: "you may not get the ConfigMap " + name}, nil
	case err != nil:
		return setting{}, fmt.Errorf("read %s: %w", name, err)
	case cm.Data[key] == "":
		return setting{evidence: name + " has no " + key}, nil
	}
	return setting{value: cm.Data[key], evidence: fmt.Sprintf("%s in %s is %s", key, name, cm.Data[key])}, nil
}
