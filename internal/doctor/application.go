package doctor

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/lint"
)

// An application is one that is syncing or being deleted.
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
	HookType  string `json:"hookType"`
	HookPhase string `json:"hookPhase"`
}

func (e *exam) noteIfBusy(u *unstructured.Unstructured) error {
	var app application
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, &app)
	if app.DeletionTimestamp != nil || app.Status.OperationState.Phase == "Running" {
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

func (e *exam) checkApplications() {
	for _, app := range e.troubled {
		object := "Application/" + app.Namespace + "/" + app.Name
		if app.Status.OperationState.Phase == "Running" && e.deploysHere(app) {
			e.checkSync(object, app)
		}
		if app.DeletionTimestamp != nil && time.Since(app.DeletionTimestamp.Time) > e.Policy.Grace && (e.Hub == nil || e.deploysHere(app)) {
			e.checkDeletion(object, app)
		}
	}
}

// checkSync relies on the Applications having been read before the inventory:
// a hook that was running then, and is absent after, has gone.
func (e *exam) checkSync(object string, app application) {
	for _, r := range app.Status.OperationState.SyncResult.Resources {
		gk := health.NewGroupKind(r.Group, r.Kind)
		exists := e.inventory.hooks[hookName(gk, r.Namespace, r.Name)] || e.inventory.hooks[hookName(gk, "", r.Name)]
		if r.HookType != "" && r.HookPhase == "Running" && e.inventory.listed[gk] && !exists {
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
