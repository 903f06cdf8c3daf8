package manifest

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var unknownKindRule = rule.Rule[Application]{
	ID:       "unknown-kind",
	Severity: finding.Error,
	Stop:     change.Stop{At: change.BeforeSync, Cause: "is of a kind that no cluster has"},
	Check:    checkUnknownKind,
	Doc:      "No cluster has an object's kind in its group, so the sync fails before it starts.",
}

func checkUnknownKind(app Application) (problems []rule.Problem) {
	guesses := map[health.GroupKind]guess{}
	for _, o := range app.Objects {
		if o.Defines != "" {
			guesses[o.Defines] = guess{}
		}
	}
	for _, o := range app.Objects {
		g, isKnown := guesses[o.Kind]
		if !isKnown {
			g = guessKind(o.Kind)
			guesses[o.Kind] = g
		}
		isManifest := app.IsWhole || o.Name != "" && g.apiVersion != "" && !o.isKindUnfilled
		if g.verdict < kinds.Plural || len(o.Phases) == 0 || !isManifest {
			continue
		}
		problem := rule.Problem{
			At:      o.needs.At,
			Message: fmt.Sprintf("%s is of the kind %s, which no cluster has, so the sync fails before it applies anything", o.Subject(), o.Kind),
			Fix:     "correct its apiVersion and kind, or if it is no manifest, take it out of the Application",
		}
		if g.apiVersion != "" {
			problem.Fix = fmt.Sprintf("write apiVersion: %s and kind: %s", g.apiVersion, g.kind)
		} else if g.verdict == kinds.Plural {
			problem.Severity = finding.Warning
			problem.Message = fmt.Sprintf("the kind of %s looks like the name of a resource, and if it is, the sync fails", o.Subject())
			problem.Fix = "write the kind as its CRD has it under spec.names.kind"
		}
		problems = append(problems, problem)
	}
	return problems
}

// A guess has an apiVersion if what was meant is one of Kubernetes' kinds or of Argo CD's.
type guess struct {
	verdict          kinds.Verdict
	apiVersion, kind string
}

func guessKind(gk health.GroupKind) guess {
	own := []health.GroupKind{argocd.ApplicationKind, argocd.ApplicationSetKind, argocd.ProjectKind}
	if meant := suggest.Nearest(gk, own); strings.HasPrefix(string(gk), "argoproj") && meant != gk && suggest.Slips(gk, meant) <= 3 {
		group, kind := meant.Split()
		return guess{kinds.Impossible, group + "/v1alpha1", kind}
	}
	meant, verdict := kinds.Guess(gk)
	if verdict < kinds.Plural {
		return guess{}
	}
	_, kind := meant.Split()
	return guess{verdict, kinds.APIVersionOf(meant), kind}
}
