package deadlock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

func (f *firstSync) describe(s stall, isSpared bool) string {
	which := "a first sync"
	if f.later != nil && !isSpared {
		which = "the sync"
	}
	end := "never gets that far"
	if s.need.rule == autoscalerBeforeTarget {
		end = "fails before it gets that far"
	}
	return fmt.Sprintf("%s in %s %s, which Argo CD applies only in %s, so %s %s",
		s.Object, f.first(s.Object), f.describeNeed(s.need, s.supply), f.steps[s.supply.time], which, end)
}

// spared makes a note of a problem that an earlier sync has taken care of.
func spared(problem rule.Problem) rule.Problem {
	problem.Severity, problem.Fix = finding.Note, "this sync finds that in place; for a new cluster, "+problem.Fix
	return problem
}

// describeNeed completes a sentence about the object that has the need. It ends with the supply's cause.
func (g *graph) describeNeed(n need, s *supply) string {
	var text string
	switch {
	case n.kind == permission:
		text = fmt.Sprintf("runs as ServiceAccount/%s, which gets its permissions from %s", n.name, s.provider)
	case n.kind == consumer:
		text = fmt.Sprintf("stays Pending until it is used by %s", s.provider)
	case n.kind == mention:
		text = fmt.Sprintf("needs Secret/%s, which no manifest holds and which seems to come from %s", n.name, s.provider)
	case n.kind == jobKind:
		text = fmt.Sprintf("has an init container that names %s", s.provider)
	case n.kind == migration:
		text = fmt.Sprintf("has an init container that seems to wait for the migration of %s", s.provider)
	case n.rule == lateService:
		text = fmt.Sprintf("has settings that name %s", s.provider)
	case n.rule == autoscalerBeforeTarget:
		text = fmt.Sprintf("is Degraded without its target, %s", s.provider)
	case n.kind == secretKind && s.provider.Kind != secretKind:
		text = fmt.Sprintf("needs %s from %s", kube.ID{Kind: n.kind, Name: n.name}.Subject(), s.provider)
	default:
		text = fmt.Sprintf("needs %s", s.provider)
	}
	if s.cause != s.provider && n.kind == server {
		text += fmt.Sprintf(", and that gets its Pods from %s", s.cause)
	} else if s.cause != s.provider {
		text += fmt.Sprintf(", and that needs %s", s.cause)
	}
	if g.isRepeated[s.cause.Object] {
		text += " (of several manifests with that name, only the last counts)"
	}
	return text
}

func describeAbsence(phase argocd.Phase, o *Object) string {
	switch {
	case o.StaysAfterSync() || o.RunsIn(argocd.PreDelete):
		return fmt.Sprintf("Argo CD deletes before that, in %s", order.Step{Phase: order.Delete, Wave: o.Wave})
	case o.IsSynced():
		return "Argo CD deletes when a sync ends"
	case o.RunsIn(argocd.PostDelete):
		return "Argo CD applies only in PostDelete"
	default:
		return fmt.Sprintf("Argo CD applies neither in a successful sync nor in %s", phase)
	}
}

func namesOf(objects []*Object) []string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = o.String()
	}
	return names
}

// listOf returns such as "a, b or c".
func listOf(names []string, conjunction string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

// A doubt is something that a finding depends on, and that the manifests do not tell.
type doubt struct {
	// condition completes "This holds if ...".
	condition string
	// isWeak is set if the condition is often false, which makes the finding a note.
	isWeak bool
}

var (
	oneApplication = doubt{condition: "the files belong to one Application"}
	oneNamespace   = doubt{condition: "the Application's destination is the namespace that only one of them names"}
	callsAPI       = doubt{condition: "the hook calls the Kubernetes API"}
)

func ownCheckWaits(o *Object) doubt {
	return doubt{condition: fmt.Sprintf("your own check for %s waits for that", o.Kind), isWeak: true}
}

// joinDoubts leaves out repeats, so that a long chain of needs has a short list.
func joinDoubts(lists ...[]doubt) []doubt {
	var all []doubt
	for _, d := range slices.Concat(lists...) {
		if !slices.Contains(all, d) {
			all = append(all, d)
		}
	}
	return all
}

// newProblem returns an error only if there is no doubt.
func newProblem(at rule.Place, message, fix string, doubts []doubt) rule.Problem {
	problem := rule.Problem{At: at, Message: message, Fix: fix}
	if len(doubts) == 0 {
		return problem
	}
	problem.Severity = finding.Warning
	var conditions []string
	for _, d := range doubts {
		conditions = append(conditions, d.condition)
		if d.isWeak {
			problem.Severity = finding.Note
		}
	}
	problem.Message += "; this holds if " + strings.Join(conditions, ", and if ")
	return problem
}
