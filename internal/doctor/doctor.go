// Package doctor takes one look at a live cluster. It judges finalizers with the
// same function as the controller, so that --fix can do no more than that would.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/tend"
)

// Options says where to look.
type Options struct {
	// Hub is nil if Argo CD is in the same cluster.
	Cluster, Hub    *rest.Config
	ArgoCDNamespace string
	Policy          lifecycle.Policy
	// Bundle is what argocd-cm should hold.
	Bundle *generator.Bundle
	Fix    bool
}

type exam struct {
	Options
	live      tend.Live
	clientset kubernetes.Interface
	argo      *tend.ArgoCD
	apps      map[string][]*tend.App // by name
	troubled  []application
	inventory inventory
	findings  []lint.Finding
}

// Examine returns what is wrong. It fails if it cannot find Argo CD, since
// nothing can then be judged.
func Examine(ctx context.Context, o Options) ([]lint.Finding, error) {
	e := &exam{Options: o, live: tend.Live{Policy: o.Policy}, apps: map[string][]*tend.App{}, findings: []lint.Finding{}}
	var err error
	if e.live.Cluster, err = dynamic.NewForConfig(o.Cluster); err != nil {
		return nil, err
	}
	if e.live.Hub, err = dynamic.NewForConfig(cmp.Or(o.Hub, o.Cluster)); err != nil {
		return nil, err
	}
	if e.clientset, err = kubernetes.NewForConfig(o.Cluster); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{e.readSettings, e.readApplications, e.takeInventory, e.checkFinalizers, e.checkWorkloads} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	e.checkApplications(ctx)
	slices.SortStableFunc(e.findings, func(a, b lint.Finding) int { return cmp.Compare(a.Object, b.Object) })
	return e.findings, nil
}

const elsewhere = "; if Argo CD is elsewhere, pass --argocd-namespace or --argocd-kubeconfig"

func (e *exam) readSettings(ctx context.Context) error {
	cm, err := e.live.Hub.Resource(tend.ConfigMaps).Namespace(e.ArgoCDNamespace).Get(ctx, tend.ConfigMapName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("no %s in the namespace %s%s", tend.ConfigMapName, e.ArgoCDNamespace, elsewhere)
	} else if err != nil {
		return fmt.Errorf("read %s: %w", tend.ConfigMapName, err)
	}
	e.argo = tend.ReadArgoCD(cm)
	return e.checkSettings(cm)
}

func (e *exam) readApplications(ctx context.Context) error {
	var unreadable error
	err := tend.Each(ctx, e.live.Hub.Resource(tend.Applications), func(u *unstructured.Unstructured) {
		e.apps[u.GetName()] = append(e.apps[u.GetName()], tend.ReadApp(u))
		unreadable = cmp.Or(unreadable, e.noteIfBusy(u))
	})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("the cluster has no Application CRD%s", elsewhere)
	} else if err = cmp.Or(err, unreadable); err != nil {
		return fmt.Errorf("read Applications: %w", err)
	}
	return nil
}

func (e *exam) report(rule string, severity lint.Severity, object, message, fix string) {
	e.findings = append(e.findings, lint.Finding{Rule: rule, Severity: severity, Object: object, Message: message, Fix: fix})
}
