package keys

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
)

var deadKindRule = rule.Rule[*setting]{
	ID:       "dead-kind",
	Severity: finding.Error,
	Check:    checkDeadKind,
	Doc:      "A key or an Application's entry names no kind that can exist, such as `batch.Job`, `core_Pod` or `group: apps/v1`.",
}

func checkDeadKind(s *setting) []rule.Problem {
	written := s.GroupKind
	// The code that diffs splits the name itself, and so reads "/Pod" as a core kind.
	if s.isIgnoreList() || s.Field == argocd.KnownTypeFields {
		written = health.GroupKind(strings.TrimPrefix(string(written), "/"))
	}
	_, verdict := kinds.Guess(written)
	parts := misplacedField.FindStringSubmatch(string(written))
	hasField := parts != nil && !s.inBlob && !s.typed
	if hasField || deadGlob.MatchString(string(written)) && written.IsGlob() {
		verdict = kinds.Impossible
	}
	if verdict == kinds.Possible || s.isNested && isBlob(s.structure) {
		return nil
	}
	problem := deadKindProblem(s.at(s.kindNode), s.name(), s.GroupKind, verdict)
	if hasField {
		problem.Message = fmt.Sprintf("%s never applies: Argo CD takes %q for part of the kind's name", s.name(), parts[1])
	}
	meant := meantKind(written)
	switch {
	case !s.inBlob:
		problem.Fix = s.config.mend(s.entry)
	case meant == "":
		problem.Fix = "name a kind, as in batch/Job"
	default:
		problem.Fix = s.moveTo(argocd.Key{Field: s.Field, GroupKind: meant})
	}
	if meant == written+"/*" || meant == written+"*" {
		problem.Fix = "name a kind, or " + problem.Fix
	}
	return []rule.Problem{problem}
}

// deadGlob matches what no group/Kind has: an underscore, or a second slash.
var deadGlob = regexp.MustCompile(`^[^[{]*(_|/[^[{]*/)`)

func checkDeadKindInApplication(app *application) []rule.Problem {
	var problems []rule.Problem
	for _, e := range app.differences() {
		group, kind := e.node.Get("group"), e.node.Get("kind")
		if kind.Text() == "" || isTemplate(group) || isTemplate(kind) {
			continue
		}
		meant, verdict := kinds.GuessFields(group.Text(), kind.Text())
		if verdict == kinds.Possible {
			continue
		}
		wrong := kind
		meantGroup, _ := meant.Split()
		if group.Exists() && group.Text() != meantGroup {
			wrong = group
		}
		problem := deadKindProblem(app.At(wrong), e.name, argocdcm.KindOfItem(e.node), verdict)
		problem.Fix = schema.WriteGroupAndKind(meant)
		problems = append(problems, problem)
	}
	return problems
}

// deadKindProblem describes a name that is not [kinds.Possible], and leaves the fix to the caller.
func deadKindProblem(at rule.Place, subject string, written health.GroupKind, verdict kinds.Verdict) rule.Problem {
	problem := rule.Problem{At: at, Message: fmt.Sprintf("%s never applies: no object has the kind %s", subject, written)}
	switch verdict {
	case kinds.LowerCase:
		problem.Severity = finding.Note
		problem.Message = fmt.Sprintf("%s applies only if the kind is really spelt %s, in lower case", subject, written)
	case kinds.Plural:
		problem.Severity = finding.Warning
	case kinds.Possible, kinds.Impossible:
	}
	return problem
}
