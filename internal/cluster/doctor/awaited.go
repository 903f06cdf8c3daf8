package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// This file finds why a hook or resource that a sync has applied is not yet done.

func (e *exam) objectWaits(ctx context.Context, app *argocd.Application) []cause {
	var waits []cause
	for _, r := range app.Awaited() {
		if e.isGoneHook(app, r) {
			continue // It has a finding of its own.
		}
		what := r.String() + " to be healthy"
		if r.IsHook() {
			what = "the " + r.HookType + " hook " + r.String()
		}
		wait := e.whyAwaited(ctx, app, r)
		wait.why = "waits for " + what + ": " + wait.why
		if said := healthMessage(app, r); said != "" && !wait.isFault {
			wait.why += "; Argo CD last said: " + said
		}
		waits = append(waits, wait)
	}
	return waits
}

// healthMessage returns what Argo CD has recorded of an object's health.
func healthMessage(app *argocd.Application, r argocd.Result) string {
	if r.IsHook() {
		return quote(r.Message)
	}
	// The result of an ordinary object holds only kubectl's output.
	listed, _ := app.Listing(r.Resource)
	return quote(cmp.Or(listed.Health.Message, string(listed.Health.Status)))
}

func (e *exam) whyAwaited(ctx context.Context, app *argocd.Application, r argocd.Result) cause {
	if e.placeOf(app) != here {
		unseen := e.whyUnseen(app)
		unseen.why = "the Application " + strings.TrimPrefix(unseen.why, "it ")
		return unseen
	}
	served, isServed := e.inventory.kinds[r.GroupKind()]
	if down, isDown := e.inventory.undiscovered[r.Group]; isDown && !isServed {
		return cause{why: "it was not examined, since " + down.why, fix: down.fix}
	}
	if !isServed {
		return cause{why: "it was not examined, since its kind is not served", fix: "check its CRD or API"}
	}
	key := workload.Key{Kind: served.Kind, Name: r.Name}
	if served.isNamespaced {
		key.Namespace = r.Namespace
	}

	client := e.live.Cluster.Resource(key.Kind.Resource).Namespace(key.Namespace)
	u, err := client.Get(ctx, key.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return cause{why: "it no longer exists", fix: e.terminate(app) + " and sync again", isFault: true}
	case err != nil:
		unread := whyUnread(err, "get it")
		return cause{why: "it could not be read, since " + unread.why, fix: unread.fix}
	case key.Kind.IsOther():
		return e.whyUnhealthy(ctx, key, u)
	}
	return e.whyUnfinished(ctx, app, workload.Read(key.Kind, u), u)
}

// whyUnfinished explains a Job or Workflow.
func (e *exam) whyUnfinished(
	ctx context.Context, app *argocd.Application, w *workload.Workload, u *unstructured.Unstructured,
) cause {
	switch {
	case w.Spent == lifecycle.Marked || w.Spent == lifecycle.MarkedWithoutPolicy:
		return cause{
			why: "it is marked as spent by an earlier sync, and has not been replaced",
			fix: "start hookhealth's controller; or, to let the earlier run count, run " +
				kubectl("annotate", w.Key) + " " + lifecycle.SpentAnnotation + "-",
			isFault: true,
		}
	case w.Terminating && w.Finished.IsZero():
		return cause{
			why:     "it was deleted before it finished, and is terminating",
			fix:     e.terminate(app) + " and sync again",
			isFault: e.isOverdue(u.GetDeletionTimestamp().Time),
		}
	case w.Terminating && !w.HasFinalizer:
		return e.whyTerminating(w.Key, u.GetDeletionTimestamp().Time, u.GetFinalizers())
	case !w.Finished.IsZero():
		return cause{
			why:     "it has been finished for " + age(w.Finished) + ", and Argo CD has not taken its result",
			fix:     e.wakeArgoCD(app) + "; if it still waits, try its health check with hookhealth eval",
			isFault: e.isOverdue(w.Finished),
		}
	case isSuspended(u) && w.IsJob:
		return cause{
			why: "it is suspended",
			fix: "unless a queue will resume it, run " + kubectl("patch", w.Key) + ` -p '{"spec":{"suspend":false}}'`,
		}
	case isSuspended(u):
		return cause{why: "it is suspended", fix: fmt.Sprintf("run argo resume -n %s %s", w.Namespace, w.Name)}
	}

	pods := e.examinePods(ctx, w.Key, u)
	if pods.why != "" {
		return pods.cause
	}
	if w.IsJob {
		return cause{why: "it has no Pod running, and no Event says why", fix: "if that lasts, " + describe(w.Key)}
	}
	return whatItSays(w.Key, u)
}

// isSuspended reports whether a Job or Workflow is waiting to be resumed.
func isSuspended(u *unstructured.Unstructured) bool {
	suspended := kube.Fields(u.Object).Get("spec", "suspend") == true
	nodes := kube.Fields(u.Object).At("status", "nodes")
	for name := range nodes {
		node := nodes.At(name)
		suspended = suspended || (node["type"] == "Suspend" && node["phase"] == "Running")
	}
	return suspended
}

// whyUnhealthy explains an object of any other kind.
func (e *exam) whyUnhealthy(ctx context.Context, key workload.Key, u *unstructured.Unstructured) cause {
	if deleted := u.GetDeletionTimestamp(); deleted != nil {
		return e.whyTerminating(key, deleted.Time, u.GetFinalizers())
	}
	pods := e.examinePods(ctx, key, u)
	if pods.isFault || pods.isUnread {
		return pods.cause
	}

	wait := whatItSays(key, u)
	events, err := e.eventsOf(ctx, u)
	if err != nil {
		wait.why += ", and its Events could not be read, since " + whyUnread(err, "list Events").why
	} else if len(events) > 0 {
		wait.why += ", and its last warning was: " + quote(events[0].Message)
	}
	return wait
}

// whatItSays reads the fields in which most kinds give their state.
func whatItSays(key workload.Key, u *unstructured.Unstructured) cause {
	status := kube.Fields(u.Object).At("status")
	said := []string{status.Text("phase"), status.Text("message"), status.Text("health", "status")}
	said = slices.DeleteFunc(said, func(text string) bool { return text == "" })
	for _, condition := range status.List("conditions") {
		if message := condition.Text("message"); message != "" {
			said = append(said, fmt.Sprintf("%v is %v (%s)", condition["type"], condition["status"], quote(message)))
		}
	}

	wait := cause{why: "its status gives no reason", fix: "if that lasts, " + describe(key)}
	if len(said) > 0 {
		wait.why = "its status says " + strings.Join(said, ", ")
	}
	return wait
}

func (e *exam) whyTerminating(key workload.Key, since time.Time, finalizers []string) cause {
	holders := slices.DeleteFunc(slices.Clone(finalizers), func(f string) bool {
		return f == metav1.FinalizerDeleteDependents
	})
	if len(holders) == 0 {
		return cause{
			why: "it is terminating, and waits for its containers or for the objects that it owns",
			fix: "if that lasts, " + describe(key),
		}
	}
	fix := "repair the controller that owns the finalizer; if there is none, remove it with " + kubectl("edit", key)
	if slices.Equal(holders, []string{argocd.HookFinalizer}) {
		fix = "terminate the sync, run hookhealth doctor --fix, and sync again"
	}
	return cause{
		why:     "it has been terminating for " + age(since) + ", held by " + strings.Join(holders, " and "),
		fix:     fix,
		isFault: e.isOverdue(since),
	}
}

// kubectl returns the start of a command that acts on one object.
func kubectl(verb string, key workload.Key) string {
	command := "kubectl " + verb
	if key.Namespace != "" {
		command += " -n " + key.Namespace
	}
	return command + " " + key.Kind.Resource.GroupResource().String() + "/" + key.Name
}

func describe(key workload.Key) string { return "run " + kubectl("describe", key) }

// A cause says why something has not finished, and what to do about it.
type cause struct {
	why, fix string
	// isFault is set if waiting is unlikely to help.
	isFault bool
}

// isOverdue reports whether more than the grace period has passed since a time.
func (e *exam) isOverdue(since time.Time) bool { return time.Since(since) > e.Policy.Grace }

func age(since time.Time) string { return time.Since(since).Round(time.Second).String() }

// maxQuote is the most characters that are quoted of another program's message,
// which can hold a whole Pod template.
const maxQuote = 400

// quote puts another program's message on one line. A long one loses its middle,
// since the subject comes first and the reason last.
func quote(message string) string {
	text := []rune(strings.TrimSuffix(strings.Join(strings.Fields(message), " "), "."))
	if len(text) <= maxQuote {
		return string(text)
	}
	return string(text[:maxQuote/2]) + " ... " + string(text[len(text)-maxQuote/2:])
}

// firstFew keeps a list that can have hundreds of names short.
func firstFew(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// cliName returns the name by which the argocd command knows an Application.
func (e *exam) cliName(app *argocd.Application) string {
	if app.Namespace == e.ArgoCDNamespace {
		return app.Name
	}
	return app.Key().String()
}

func (e *exam) terminate(app *argocd.Application) string {
	return "run argocd app terminate-op " + e.cliName(app)
}

// wakeArgoCD is the advice where Argo CD has something to do and does not do it.
func (e *exam) wakeArgoCD(app *argocd.Application) string {
	return "check that Argo CD's application controller is running, and then run argocd app get --refresh " +
		e.cliName(app)
}
