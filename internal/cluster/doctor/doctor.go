// Package doctor takes one look at a live cluster. It judges finalizers with the
// same function as the controller, so that --fix can do no more than that would.
//
// Start at [Examine]. It reads the Applications and the metadata of every object,
// works out which Applications deploy here, and then runs each check.
package doctor

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// Options says where to look.
type Options struct {
	// Hub is nil if Argo CD is in the same cluster.
	Cluster, Hub    *rest.Config
	ArgoCDNamespace string
	Policy          lifecycle.Policy
	// Bundle is what argocd-cm should hold.
	Bundle *generator.Bundle
	// Lint finds the faults in argocd-cm, which it is given as YAML. It must be set.
	Lint func(name string, yaml io.Reader) ([]finding.Finding, error)
	Fix  bool
}

// An exam is one look at a cluster: what has been read, and what has been found.
type exam struct {
	Options
	clients

	settings     *workload.Settings
	settingsUID  types.UID
	settingsData map[string]string

	// Each Application is held whole, and by name as the controller sums it up.
	applications []*argocd.Application
	byKey        map[types.NamespacedName]*argocd.Application
	apps         map[string][]*workload.App

	inventory inventory
	atlas     atlas
	// workloads has every Job and Workflow.
	workloads map[argocd.Resource]bool
	refused   map[types.NamespacedName][]refusedJob // by Application
	warnings  map[string]warnings                   // by namespace

	// Neither is set if the lease cannot be read.
	controllerIsAbsent, controllerIsRunning bool
	leaseError                              error

	findings []finding.Finding
}

type clients struct {
	live     live.Client
	typed    kubernetes.Interface
	typedHub kubernetes.Interface
	metadata metadata.Interface
}

// Examine returns what is wrong. It fails if it cannot find Argo CD, since
// nothing can then be judged.
func Examine(ctx context.Context, o Options) ([]finding.Finding, error) {
	var c clients
	var err error
	c.live, err = live.NewClient(o.Cluster, o.Hub, o.Policy)
	if err != nil {
		return nil, err
	}
	c.typed, err = kubernetes.NewForConfig(o.Cluster)
	if err != nil {
		return nil, err
	}
	c.typedHub, err = kubernetes.NewForConfig(cmp.Or(o.Hub, o.Cluster))
	if err != nil {
		return nil, err
	}
	c.metadata, err = metadata.NewForConfig(o.Cluster)
	if err != nil {
		return nil, err
	}
	return examine(ctx, o, c)
}

func examine(ctx context.Context, o Options, c clients) ([]finding.Finding, error) {
	e := &exam{
		Options:   o,
		clients:   c,
		byKey:     map[types.NamespacedName]*argocd.Application{},
		apps:      map[string][]*workload.App{},
		workloads: map[argocd.Resource]bool{},
		refused:   map[types.NamespacedName][]refusedJob{},
		warnings:  map[string]warnings{},
		findings:  []finding.Finding{},
	}
	steps := []func(context.Context) error{e.readSettings, e.readApplications, e.takeInventory}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	e.locateApplications(ctx)
	e.checkFinalizers(ctx)
	if err := e.checkWorkloads(ctx); err != nil {
		return nil, err
	}
	e.checkAdmission(ctx)
	for _, app := range e.applications {
		e.checkOperation(ctx, app)
		e.checkFailure(app)
		e.checkVanished(ctx, app)
		e.checkDeletion(app)
	}
	slices.SortStableFunc(e.findings, func(a, b finding.Finding) int { return cmp.Compare(a.Object, b.Object) })
	return e.findings, nil
}

const ifElsewhere = "if Argo CD is elsewhere, pass --argocd-namespace or --argocd-kubeconfig"

func (e *exam) readSettings(ctx context.Context) error {
	configMaps := e.live.Hub.Resource(live.ConfigMaps).Namespace(e.ArgoCDNamespace)
	cm, err := configMaps.Get(ctx, argocd.ConfigMapName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("no %s in the namespace %s; %s", argocd.ConfigMapName, e.ArgoCDNamespace, ifElsewhere)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", argocd.ConfigMapName, err)
	}
	e.settings = workload.ReadSettings(cm)
	e.settingsUID = cm.GetUID()
	e.settingsData, _, _ = unstructured.NestedStringMap(cm.Object, "data")
	return e.checkSettings(cm)
}

func (e *exam) readApplications(ctx context.Context) error {
	var unreadable error
	err := live.Each(ctx, e.live.Hub.Resource(live.Applications), func(u *unstructured.Unstructured) {
		app, err := argocd.ReadApplication(u.Object)
		unreadable = cmp.Or(unreadable, err)
		e.apps[app.Name] = append(e.apps[app.Name], workload.Summarize(app))
		// Every Application stays in memory, and these can be most of one.
		approval, isApproved := app.Annotations[approvalAnnotation]
		app.Annotations = nil
		if isApproved {
			app.Annotations = map[string]string{approvalAnnotation: approval}
		}
		if !app.IsInFlight() {
			app.ManagedFields = nil
		}
		e.applications = append(e.applications, app)
		e.byKey[app.Key()] = app
	})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("the cluster has no Application CRD; %s", ifElsewhere)
	}
	err = cmp.Or(err, unreadable)
	if err != nil {
		return fmt.Errorf("read Applications: %w", err)
	}
	return nil
}

func (e *exam) report(rule string, severity finding.Severity, object, message, fix string) {
	f := finding.Finding{Rule: rule, Severity: severity, Object: object, Message: message, Fix: fix}
	e.findings = append(e.findings, f)
}

// checkSettings lints the live argocd-cm, and compares it with the bundle.
func (e *exam) checkSettings(cm *unstructured.Unstructured) error {
	object := "ConfigMap/" + cm.GetNamespace() + "/" + cm.GetName()
	cm.SetManagedFields(nil)
	text, err := yaml.Marshal(cm.Object)
	if err != nil {
		return err
	}
	faults, err := e.Lint(object, bytes.NewReader(text))
	if err != nil {
		return err
	}
	e.findings = append(e.findings, faults...)

	installed, _ := argocd.Load(e.settingsData) // Lint has reported any fault.
	e.checkBundle(object, installed)
	return nil
}

func (e *exam) checkBundle(object string, installed argocd.Customizations) {
	ours := e.Bundle.Customizations()
	var missing, older []string
	for _, gk := range slices.Sorted(maps.Keys(ours)) {
		script := installed[gk].Health
		switch {
		case script == "":
			missing = append(missing, "the check for "+string(gk))
		case generator.IsGenerated(script) && strings.TrimSpace(script) != strings.TrimSpace(ours[gk].Health):
			older = append(older, string(gk))
		}
		shouldIgnoreTTL := gk == workload.Job.GroupKind() && len(ours[gk].IgnoreDifferences.JSONPointers) > 0
		if shouldIgnoreTTL && !e.settings.IgnoresTTL {
			missing = append(missing, "ignoreDifferences for a Job's TTL")
		}
	}

	const fix = "run hookhealth merge on the file that argocd-cm comes from, or apply hookhealth generate"
	if missing != nil {
		e.report("bundle-missing", finding.Warning, object,
			"argocd-cm lacks "+strings.Join(missing, ", "),
			fix+"; pass --exclude for kinds that you leave out on purpose")
	}
	if older != nil {
		e.report("bundle-outdated", finding.Warning, object,
			"another release of hookhealth wrote the check for "+strings.Join(older, ", "), fix)
	}
}
