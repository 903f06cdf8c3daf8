package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/tend"
)

// An application is one that is syncing, being deleted or out of sync.
type application struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Destination struct {
			Server string `json:"server"`
			Name   string `json:"name"`
		} `json:"destination"`
	} `json:"spec"`
	Status struct {
		Conditions []struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		} `json:"conditions"`
		Resources      []result `json:"resources"`
		OperationState struct {
			Phase      string `json:"phase"`
			SyncResult struct {
				Resources []result `json:"resources"`
			} `json:"syncResult"`
		} `json:"operationState"`
	} `json:"status"`
}

type result struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Status    string `json:"status"`
	HookType  string `json:"hookType"`
	HookPhase string `json:"hookPhase"`
}

func (e *exam) noteIfBusy(u *unstructured.Unstructured) error {
	var app application
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, &app)
	app.Status.Resources = slices.DeleteFunc(app.Status.Resources, func(r result) bool { return r.Kind != tend.Job.Name || r.Status != "OutOfSync" })
	if app.DeletionTimestamp != nil || app.Status.OperationState.Phase == "Running" || len(app.Status.Resources) > 0 {
		e.troubled = append(e.troubled, app)
	}
	return err
}

// deploysHere cannot read Argo CD's cluster Secrets, so it also goes by whether
// the Application has objects here.
func (e *exam) deploysHere(app application) bool {
	to := app.Spec.Destination
	_, hasObjects := e.inventory.blockers[app.Namespace+"/"+app.Name]
	ownCluster := to.Server == "https://kubernetes.default.svc" || to.Name == "in-cluster"
	return hasObjects || e.Hub == nil && ownCluster || strings.TrimSuffix(to.Server, "/") == strings.TrimSuffix(e.Cluster.Host, "/")
}

func (e *exam) checkApplications(ctx context.Context) {
	for _, app := range e.troubled {
		object := "Application/" + app.Namespace + "/" + app.Name
		if app.Status.OperationState.Phase == "Running" && e.deploysHere(app) {
			e.checkSync(ctx, object, app)
		} else if app.DeletionTimestamp == nil && e.deploysHere(app) {
			e.checkVanishedJobs(app)
		}
		if app.DeletionTimestamp != nil && time.Since(app.DeletionTimestamp.Time) > e.Policy.Grace && (e.Hub == nil || e.deploysHere(app)) {
			e.checkDeletion(object, app)
		}
	}
}

func (e *exam) isAbsent(r result) bool {
	gk := health.NewGroupKind(r.Group, r.Kind)
	return e.inventory.listed[gk] && !e.inventory.hooks[hookName(gk, r.Namespace, r.Name)] && !e.inventory.hooks[hookName(gk, "", r.Name)]
}

// checkVanishedJobs finds what a short TTL leaves to be seen: nothing.
func (e *exam) checkVanishedJobs(app application) {
	for _, job := range app.Status.Resources {
		synced := result{Group: job.Group, Kind: job.Kind, Namespace: job.Namespace, Name: job.Name}
		wasSynced := slices.ContainsFunc(app.Status.OperationState.SyncResult.Resources, func(r result) bool {
			return r.Status == "Synced" && r.HookType == "" && synced == result{Group: r.Group, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
		})
		if wasSynced && e.isAbsent(job) {
			e.report("job-ttl", lint.Warning, "Job/"+job.Namespace+"/"+job.Name,
				fmt.Sprintf("the last sync of %s applied this Job and it is gone, as after a TTL, so the next sync runs it again", app.Name), keepTheJob)
		}
	}
}

// checkSync wants the hook to be running both before and after the inventory, so
// that one which ended meanwhile is not taken for lost.
func (e *exam) checkSync(ctx context.Context, object string, app application) {
	stillRunning := func(r result) bool {
		var now application
		u, err := e.live.Hub.Resource(tend.Applications).Namespace(app.Namespace).Get(ctx, app.Name, metav1.GetOptions{})
		return err == nil && runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, &now) == nil &&
			now.Status.OperationState.Phase == "Running" && slices.Contains(now.Status.OperationState.SyncResult.Resources, r)
	}
	for _, r := range app.Status.OperationState.SyncResult.Resources {
		if r.HookType != "" && r.HookPhase == "Running" && e.isAbsent(r) && stillRunning(r) {
			e.report("hook-gone", lint.Error, object, fmt.Sprintf("the sync is waiting for the hook %s/%s/%s, which no longer exists", r.Kind, r.Namespace, r.Name),
				fmt.Sprintf("run argocd app terminate-op %s and sync again; if a TTL deleted the hook, remove that or install hookhealth's admission layer", app.Name))
		}
	}
}

func (e *exam) checkDeletion(object string, app application) {
	causes := slices.Sorted(slices.Values(e.inventory.blockers[app.Namespace+"/"+app.Name]))
	for _, condition := range app.Status.Conditions {
		if condition.Type == "DeletionError" {
			causes = append(causes, "the error "+condition.Message)
		}
	}
	fix := "deal with what it waits for; hookhealth doctor --fix releases a leaked hook finalizer"
	if len(causes) == 0 {
		causes, fix = []string{"nothing in this cluster"}, "read the application controller's log; on Argo CD 2.10 and 2.11, install the bundle"
	}
	e.report("stuck-deleting", lint.Warning, object, fmt.Sprintf("it has been deleting for %s, is held by %s, and waits for %s",
		time.Since(app.DeletionTimestamp.Time).Round(time.Second), strings.Join(app.Finalizers, " and "), strings.Join(causes, "; ")), fix)
}
