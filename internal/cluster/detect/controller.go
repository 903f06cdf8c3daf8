package detect

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const controllerProgram = "argocd-application-controller"

// A controller is the workload that runs Argo CD's application controller.
type controller struct {
	// missing says why none was found. The other fields are then empty.
	missing string

	name      string
	pod       corev1.PodTemplateSpec
	container corev1.Container
	isStopped bool
}

// findController goes by the program that a workload runs. The plain manifests,
// the Helm chart and the operator agree on neither its name nor its labels.
func (d *detector) findController(ctx context.Context) (controller, error) {
	var found []controller
	var forbidden []string
	for _, kind := range []struct {
		resource string
		list     func(context.Context) ([]controller, error)
	}{{"statefulsets", d.inStatefulSets}, {"deployments", d.inDeployments}} {
		controllers, err := kind.list(ctx)
		if apierrors.IsForbidden(err) {
			forbidden = append(forbidden, kind.resource)
			continue
		}
		if err != nil {
			return controller{}, fmt.Errorf("list %s in %s: %w", kind.resource, d.ArgoCDNamespace, err)
		}
		found = append(found, controllers...)
	}

	// With dynamic sharding, a Deployment runs and the StatefulSet is scaled to zero.
	running := slices.IndexFunc(found, func(c controller) bool { return !c.isStopped })
	switch {
	case running >= 0:
		return found[running], nil
	case found != nil:
		return found[0], nil
	case forbidden != nil:
		resources := strings.Join(forbidden, " or ")
		return controller{missing: fmt.Sprintf("you may not list %s in %s", resources, d.ArgoCDNamespace)}, nil
	}
	return controller{missing: fmt.Sprintf("no workload in %s runs %s", d.ArgoCDNamespace, controllerProgram)}, nil
}

func (d *detector) inStatefulSets(ctx context.Context) (found []controller, err error) {
	list, err := d.hub.AppsV1().StatefulSets(d.ArgoCDNamespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, w := range list.Items {
		found = append(found, controllersIn("the StatefulSet "+w.Name, w.Spec.Template, w.Spec.Replicas)...)
	}
	return found, nil
}

func (d *detector) inDeployments(ctx context.Context) (found []controller, err error) {
	list, err := d.hub.AppsV1().Deployments(d.ArgoCDNamespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, w := range list.Items {
		found = append(found, controllersIn("the Deployment "+w.Name, w.Spec.Template, w.Spec.Replicas)...)
	}
	return found, nil
}

func controllersIn(name string, pod corev1.PodTemplateSpec, replicas *int32) (found []controller) {
	isStopped := replicas != nil && *replicas == 0
	for _, container := range pod.Spec.Containers {
		if runsController(container) {
			found = append(found, controller{name: name, pod: pod, container: container, isStopped: isStopped})
		}
	}
	return found
}

// runsController allows for a wrapper before the program, such as tini or a shell.
func runsController(container corev1.Container) bool {
	previous := ""
	for _, word := range commandLine(container) {
		isFlagValue := strings.HasPrefix(previous, "--") && previous != "--"
		if path.Base(word) == controllerProgram && !isFlagValue {
			return true
		}
		previous = word
	}
	return false
}

func commandLine(container corev1.Container) []string {
	return strings.Fields(strings.Join(slices.Concat(container.Command, container.Args), " "))
}

// The application controller takes server-side diff from a flag, or else from a
// variable. The plain manifests and the Helm chart fill that from a ConfigMap, and
// the operator does not.
const (
	diffFlag      = "--server-side-diff-enabled"
	diffVariable  = "ARGOCD_APPLICATION_CONTROLLER_SERVER_SIDE_DIFF"
	diffConfigMap = "argocd-cmd-params-cm"
	diffKey       = "controller.diff.server.side"
)

// A reading is a value, and a clause that says where it is or why it is unknown.
type reading struct {
	value, evidence string
	isUnknown       bool
}

func (d *detector) findServerSideDiff(ctx context.Context, c controller) error {
	diff, err := d.diffSetting(ctx, c)
	if err != nil {
		return err
	}
	if diff.isUnknown {
		d.assume(d.ServerSideDiff, "that server-side diff is not on for every Application", diff.evidence)
		return nil
	}
	d.choose(d.ServerSideDiff, strconv.FormatBool(strings.EqualFold(diff.value, "true")), diff.evidence)
	return nil
}

func (d *detector) diffSetting(ctx context.Context, c controller) (reading, error) {
	if c.missing != "" {
		return d.configMapKey(ctx, diffConfigMap, diffKey)
	}
	// In each of these lists, the last entry wins.
	for _, word := range slices.Backward(commandLine(c.container)) {
		name, value, hasValue := strings.Cut(word, "=")
		if name == diffFlag {
			isOn, _ := strconv.ParseBool(value) // Argo CD does not start with a bad value.
			return reading{value: strconv.FormatBool(isOn || !hasValue), evidence: c.name + " passes " + word}, nil
		}
	}
	unset := reading{evidence: c.name + " does not switch it on"}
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

func (d *detector) valueOf(ctx context.Context, c controller, variable corev1.EnvVar) (reading, error) {
	from := variable.ValueFrom
	switch {
	case from == nil:
		evidence := fmt.Sprintf("%s sets %s=%s", c.name, variable.Name, variable.Value)
		return reading{value: variable.Value, evidence: evidence}, nil
	case from.ConfigMapKeyRef != nil:
		return d.configMapKey(ctx, from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Key)
	}
	return reading{isUnknown: true, evidence: fmt.Sprintf("%s takes %s from no ConfigMap", c.name, variable.Name)}, nil
}

func (d *detector) configMapKey(ctx context.Context, name, key string) (reading, error) {
	cm, err := d.hub.CoreV1().ConfigMaps(d.ArgoCDNamespace).Get(ctx, name, metav1.GetOptions{})
	name = d.ArgoCDNamespace + "/" + name
	switch {
	case apierrors.IsNotFound(err):
		return reading{evidence: "there is no ConfigMap " + name}, nil
	case apierrors.IsForbidden(err):
		return reading{isUnknown: true, evidence: "you may not get the ConfigMap " + name}, nil
	case err != nil:
		return reading{}, fmt.Errorf("read %s: %w", name, err)
	case cm.Data[key] == "":
		return reading{evidence: name + " has no " + key}, nil
	}
	return reading{value: cm.Data[key], evidence: fmt.Sprintf("%s in %s is %s", key, name, cm.Data[key])}, nil
}
