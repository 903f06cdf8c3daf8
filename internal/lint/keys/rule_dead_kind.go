package keys

import (
	"fmt"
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
	Doc: "A key or an Application's entry names no kind that can exist, such as `batch.Job`, `batch_job`, " +
		"`core_Pod`, `group: apps/v1` or a bare `Deployment`. A custom kind in lower case is a note, or a warning if it is plural.",
}

func checkDeadKind(s *setting) []rule.Problem {
	if s.GroupKind.IsGlob() {
		return nil
	}
	written := s.GroupKind
	// The code that diffs splits the name itself, and so reads "/Pod" as a core kind.
	if s.isIgnoreList() || s.Field == argocd.KnownTypeFields {
		written = health.GroupKind(strings.TrimPrefix(string(written), "/"))
	}
	parts := misplacedField.FindStringSubmatch(string(written))
	if parts != nil && !s.inBlob {
		return []rule.Problem{fieldInGroup(s, parts[1], health.GroupKind(parts[2]))}
	}

	meant, verdict := kinds.Guess(written)
	if verdict == kinds.Possible {
		return nil
	}
	problem := deadKindProblem(s.at(s.kindNode), s.name(), s.GroupKind, verdict)
	switch {
	case meant == "*/*" && s.Field == argocd.Health:
		problem.Fix = nameTheGroups
	case meant.IsGlob() && meant != "*/*":
		problem.Fix = fmt.Sprintf("name a kind, or write %s in the map under %s", meant, argocd.BlobKey)
	case s.typed:
		problem.Fix = schema.WriteGroupAndKind(meant)
	default:
		problem.Fix = renameTo(s.spell(meant))
	}
	return []rule.Problem{problem}
}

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

// fieldInGroup describes a key that has the blob's name for a field before its kind.
func fieldInGroup(s *setting, extra string, kind health.GroupKind) rule.Problem {
	meant := argocd.Key{Field: s.Field, GroupKind: kind}
	if strings.Contains(extra, string(argocd.UseOpenLibs)) {
		meant.Field = argocd.UseOpenLibs
	}
	return rule.Problem{
		At:      s.at(s.kindNode),
		Message: fmt.Sprintf("%s never applies: Argo CD takes %q for part of the group", s.name(), extra),
		Fix:     renameTo(meant.String()),
	}
}
