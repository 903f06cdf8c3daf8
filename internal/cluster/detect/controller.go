package detect

import (
	"context"
	"fmt"
	"path"
	"slices"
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
