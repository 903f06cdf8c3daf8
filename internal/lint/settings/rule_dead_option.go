package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var deadOptionRule = rule.Rule[object]{
	ID:       "dead-option",
	Severity: finding.Warning,
	Check:    checkDeadOption,
	Doc:      "A sync option or a compare option is misspelt, stands where Argo CD does not read it, or needs a later version.",
}

func checkDeadOption(o object) (problems []rule.Problem) {
	all := o.options()
	for _, written := range all {
		if problem, isDead := o.judge(written, all); isDead {
			problem.At, problem.Fix = o.At(written.at), problem.Fix+o.freezeCaution(written, problem.Fix)
			problem.Message = fmt.Sprintf("%.80q in %s of %s has no effect: %s", written.text, o.placeOf(written), o.Subject(), problem.Message)
			problems = append(problems, problem)
		}
	}
	return problems
}

// freezeCaution is for advice that would bring RespectIgnoreDifferences=true to life where it freezes a list.
func (o object) freezeCaution(written option, fix string) string {
	if written.app == nil || !strings.Contains(written.text+fix, argocd.SyncOptionRespectIgnored) || strings.HasPrefix(fix, "remove it") {
		return ""
	}
	var entries []argocd.IgnoredFields
	_ = kube.Convert(written.app.Get("spec", "ignoreDifferences").Decode(), &entries) // Other rules speak of a list that is malformed.
	for _, e := range entries {
		if freezes := ignore.Freezes(e.GroupKind(), e.Ignore); freezes != nil {
			return fmt.Sprintf(", but first remove %#q from ignoreDifferences, or the option freezes all of %s",
				freezes[0].Written, freezes[0].ListName())
		}
	}
	return ""
}

func (o object) placeOf(written option) string {
	if written.in == argocd.PolicyOptions {
		return "the syncOptions"
	}
	_, name, _ := strings.Cut(written.at.Key(), "/")
	if written.at.Parent().Parent().Parent() != o.Node {
		return "the " + name + " annotation on a template"
	}
	return "the " + name + " annotation"
}

// judge returns a problem whose message is only the cause.
func (o object) judge(written option, all []option) (problem rule.Problem, isDead bool) {
	known, isKnown := lookUp(written.text)
	opposite, isDefault := switchedOffBy(written.text)
	switch {
	case isKnown && known.In&written.in != 0:
		first, isLater := o.Version.Awaits(known, written.in)
		problem = rule.Problem{Message: "Argo CD reads it there only from " + first.Full(), Fix: "upgrade Argo CD"}
		if _, isLaterOnObjects := o.Version.Awaits(known, argocd.ObjectOptions); !isLaterOnObjects {
			problem.Fix += ", or move it to " + onEachObject(argocd.SyncOptionsAnnotation)
		}
		// The rules about Jobs say what becomes of one that cannot be forced.
		return problem, isLater && (known.Text != argocd.SyncOptionForce || o.Kind != "batch/Job")
	case isDefault:
		return rule.Problem{
			Message: "an object cannot switch off its Application's " + opposite.Text,
			Fix:     "remove it; to spare this object, take " + opposite.Text + " off the Application, or move the object to another",
		}, written.in == argocd.ObjectOptions && o.isOverruled(opposite)
	case isKnown:
		isInPlace := slices.ContainsFunc(all, func(other option) bool { return other.text == known.Text && other.in&known.In != 0 })
		// Charts often put one set of annotations on a workload and on its Pods.
		isCopy := isInPlace && written.in == 0 && written.app == nil
		return o.misplaced(written, known, isInPlace), !isCopy
	}
	return o.misspelt(written), true
}

func (o object) ownerHas(text string) bool { return o.Owner != nil && o.Owner.HasSyncOption(text) }

// isOverruled reports whether the object gets an option from its Application, whatever it says. For Prune and Delete, its own value wins.
func (o object) isOverruled(by argocd.Option) bool {
	isProtection := by.Text == argocd.SyncOptionNoPrune || by.Text == argocd.SyncOptionNoDelete
	return by.In == argocd.PolicyOptions|argocd.ObjectOptions && !isProtection && o.ownerHas(by.Text)
}

func (o object) misplaced(written option, known argocd.Option, isInPlace bool) rule.Problem {
	problem := rule.Problem{Message: "Argo CD does not read it there"}
	switch home := o.homeOf(known, written); {
	case isInPlace || written.app == nil && known.In&argocd.PolicyOptions != 0 && o.ownerHas(known.Text):
		problem.Severity, problem.Fix = finding.Note, "remove it, since it also stands where it is read"
	case home == "":
		problem.Severity, problem.Fix = finding.Note, "remove it"
	case known.In == argocd.AppCompareOptions && written.app == nil && !o.isSet():
		// Most Applications do well without it, and to move it changes the diff of every object.
		problem.Severity, problem.Fix = finding.Note, "remove it, or move it to "+home
	default:
		problem.Fix = "move it to " + home
	}
	return problem
}

// homeOf says where an option is read. It returns "" if it would not do there what it is written for.
func (o object) homeOf(known argocd.Option, written option) string {
	annotation := argocd.SyncOptionsAnnotation
	if known.In&(argocd.AppCompareOptions|argocd.ObjectCompareOptions) != 0 {
		annotation = argocd.CompareOptionsAnnotation
	}
	own := func(holder *yamlfile.Node) string { return annotation + " in " + o.pathOf(annotationsOf(holder)) }
	app := written.app
	if o.isSet() && app == nil && known.In&(argocd.PolicyOptions|argocd.AppCompareOptions) == known.In {
		app = o.applications[0]
	}
	_, isLater := o.Version.Awaits(known, argocd.PolicyOptions)
	switch {
	case known.In == argocd.AppCompareOptions && app != nil:
		return own(app)
	case known.In == argocd.AppCompareOptions:
		return "the annotation " + annotation + " of its Application, where it counts for every object"
	case known.In == argocd.PolicyOptions && app == nil:
		return "the spec.syncPolicy.syncOptions of its Application, where it counts for every object"
	case known.In == argocd.PolicyOptions, o.isSet() && app != nil && known.In&argocd.PolicyOptions != 0 && !isLater:
		return o.pathOf(syncOptionsOf(app))
	case written.in == argocd.PolicyOptions:
		return onEachObject(annotation)
	case o.isSet() && app != nil, known.In == argocd.ObjectCompareOptions && written.in == 0:
		// It speaks of a generated Application or of a Pod, and Argo CD neither syncs nor prunes those.
		return ""
	}
	return own(o.Node)
}

func onEachObject(annotation string) string {
	return "the annotation " + annotation + " of each object that needs it"
}

func (o object) misspelt(written option) rule.Problem {
	parts := splitOptions(written.text)
	if len(parts) > 1 && meantOptions(parts[0]) != nil && meantOptions(parts[1]) != nil {
		if written.in == argocd.PolicyOptions {
			return rule.Problem{Message: "Argo CD takes an item for one option", Fix: "give each option an item of its own"}
		}
		return rule.Problem{Message: "only a comma parts two options", Fix: "write " + strings.Join(parts, ",")}
	}
	meant := meantOptions(written.text)
	if name, value, _ := strings.Cut(written.text, "="); strings.EqualFold(name, "selfHeal") && written.in == argocd.PolicyOptions {
		field := written.app.Get("spec", "syncPolicy", "automated", "selfHeal")
		fix := "remove it, and set " + o.pathOf(field) + " to " + cmp.Or(value, "true")
		return rule.Problem{Message: "that is a field, and no option", Fix: fix}
	}
	if meant == nil {
		return rule.Problem{Severity: finding.Note, Message: "Argo CD " + o.Version.String() + " has no such option", Fix: "remove it"}
	}
	problem := rule.Problem{Message: "Argo CD reads only an option that is spelt exactly", Fix: "write " + strings.Join(meant, " or ")}
	known, isKnown := lookUp(meant[0])
	_, isDefault := switchedOffBy(meant[0])
	switch {
	case isKnown && known.In&written.in != 0:
	case isDefault:
		problem.Severity = finding.Note
	case o.homeOf(known, written) == "":
		problem.Severity, problem.Fix = finding.Note, "remove it"
	default:
		problem.Fix += ", and move it to " + o.homeOf(known, written)
	}
	return problem
}
