package keys

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var frozenListRule = rule.Rule[*application]{
	ID:       "frozen-list",
	Severity: finding.Warning,
	Check:    checkFrozenList,
	Doc: "An Application has `RespectIgnoreDifferences=true` and ignores a path inside a list that has no merge key, so no change " +
		"to that list is applied. From 3.5 that happens only if Git sets the field, which the rule guesses from its name. The ignore " +
		"lists of `argocd-cm` have the same effect, and are not checked for it.",
}

func checkFrozenList(app *application) []rule.Problem {
	var problems []rule.Problem
	for _, e := range app.differences() {
		if !respects(app, e.node.Parent().Parent()) {
			continue
		}
		for freezes := freezesOf(e); len(freezes) > 0; {
			isElsewhere := func(f ignore.Freeze) bool { return f.ListName() != freezes[0].ListName() }
			inList := slices.DeleteFunc(slices.Clone(freezes), isElsewhere)
			problems = append(problems, frozenList(app, e, inList))
			freezes = slices.DeleteFunc(freezes, func(f ignore.Freeze) bool { return f.ListName() == inList[0].ListName() })
		}
	}
	return problems
}

// respects reports whether the Applications that one spec goes into have the option. A set's
// own template fills in what that of a generator leaves out, and the other way round.
func respects(app *application, spec *yamlfile.Node) bool {
	hasOption := func(spec *yamlfile.Node) bool {
		isOption := func(option *yamlfile.Node) bool { return option.Text() == argocd.SyncOptionRespectIgnored }
		return slices.ContainsFunc(spec.Get("syncPolicy", "syncOptions").Items(), isOption)
	}
	if spec.Pos() == app.specs[0].Pos() {
		inherits := func(other *yamlfile.Node) bool { return hasOption(other) && other.Get(ignoreDifferencesField).IsNull() }
		return hasOption(spec) || slices.ContainsFunc(app.specs, inherits)
	}
	return hasOption(spec) || hasOption(app.specs[0]) && spec.Get("syncPolicy", "syncOptions").IsNull()
}

// frozenList describes the paths of one entry that go into one list.
func frozenList(app *application, e record, freezes []ignore.Freeze) rule.Problem {
	var written []string
	for _, f := range freezes {
		written = append(written, fmt.Sprintf("%#q", f.Written))
	}
	paths := slices.Concat(e.node.Get("jsonPointers").Items(), e.node.Get("jqPathExpressions").Items())
	first := slices.IndexFunc(paths, func(path *yamlfile.Node) bool { return path.Text() == freezes[0].Written })
	problem := rule.Problem{
		At: app.At(paths[first]),
		Message: fmt.Sprintf("%s has a path inside the list %s, so under %s a sync keeps the whole live list and applies no change to it",
			e.name, freezes[0].ListName(), argocd.SyncOptionRespectIgnored),
		Fix: fmt.Sprintf("keep the value in Git and remove %s, or write %s=false and let each sync apply the list from Git",
			strings.Join(slices.Compact(written), " and "), respectOption),
	}
	if app.Version.Has(argocd.ListsRestored) {
		problem.Message += ", if any item in Git has what is ignored"
		problem.Fix += `; if Git leaves it out, put "# hookhealth:ignore frozen-list" above this line`
		if slices.ContainsFunc(freezes, looksLeftOut) {
			problem.Severity = finding.Note
		}
	}
	return problem
}

// defaulted matches the fields that an API server most often fills in.
var defaulted = regexp.MustCompile(`^(apiVersion|group|kind|protocol|creationTimestamp|status)$|(Policy|Strategy|Mode)$`)

// looksLeftOut reports whether a path is probably there for what the cluster adds: a default, or an item that is selected.
func looksLeftOut(f ignore.Freeze) bool {
	last := f.Path[len(f.Path)-1]
	return last == fieldpath.Item || defaulted.MatchString(last)
}

// freezesOf leaves out the paths and the kinds that are not known yet, or that another rule reports.
func freezesOf(e record) []ignore.Freeze {
	group, kind := e.node.Get("group"), e.node.Get("kind")
	if _, verdict := kinds.GuessFields(group.Text(), kind.Text()); verdict == kinds.Impossible || isTemplate(group) || isTemplate(kind) {
		return nil
	}
	var lists argocd.Ignore
	for _, pointer := range e.node.Get("jsonPointers").Items() {
		if !isTemplate(pointer) && fixForPointer(pointer.Text()) == "" {
			lists.JSONPointers = append(lists.JSONPointers, pointer.Text())
		}
	}
	for _, expression := range e.node.Get("jqPathExpressions").Items() {
		if !isTemplate(expression) {
			lists.JQPathExpressions = append(lists.JQPathExpressions, expression.Text())
		}
	}
	return ignore.Freezes(argocdcm.KindOfItem(e.node), lists)
}
