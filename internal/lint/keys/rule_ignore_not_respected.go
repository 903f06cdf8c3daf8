package keys

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var ignoreNotRespectedRule = rule.Rule[*application]{
	ID:       "ignore-not-respected",
	Severity: finding.Note,
	Check:    checkIgnoreNotRespected,
	Doc: "An Application ignores fields without `RespectIgnoreDifferences=true`, so each sync still writes the values in Git over " +
		"them. If you mean that, write `RespectIgnoreDifferences=false`.",
}

const respectOption = "RespectIgnoreDifferences"

func checkIgnoreNotRespected(app *application) []rule.Problem {
	// A file with no destination is a patch, whose base may have the option.
	isWhole := app.specs[0].Get("destination").Exists()
	if !isWhole || decidesOnRespect(app) {
		return nil
	}
	entries := app.differences()
	first := slices.IndexFunc(entries, func(e record) bool { return ignoresAppliedField(e.node) })
	if first < 0 {
		return nil
	}
	subject := entries[first]
	fix := fmt.Sprintf("add %s to %s.syncPolicy.syncOptions%s, or leave the field out of the manifest",
		argocd.SyncOptionRespectIgnored, app.specPath, ignore.Caveat(app.Config))
	// Which fields a manager owns, only the cluster knows.
	if slices.ContainsFunc(entries, isCustomByManager) {
		fix = fmt.Sprintf("leave the field out of the manifest; or if the managers own nothing inside a custom kind's list, which would freeze, "+
			"add %s to %s.syncPolicy.syncOptions%s", argocd.SyncOptionRespectIgnored, app.specPath, ignore.Caveat(app.Config))
	}
	// The option is for all the entries, so one that it would harm rules it out.
	for _, e := range slices.Backward(entries) {
		if freezes := freezesOf(e); freezes != nil {
			subject = e
			fix = fmt.Sprintf("leave the field out of the manifest, or keep its value in Git and remove %#q; "+
				"a sync cannot respect it without freezing all of %s", freezes[0].Written, freezes[0].ListName())
		}
	}
	return []rule.Problem{{
		At:      app.At(subject.node.Parent()),
		Message: subject.name + " only hides a difference: each sync still writes any value in Git over the live one",
		Fix:     fix,
	}}
}

func isCustomByManager(e record) bool {
	return len(e.node.Get("managedFieldsManagers").Items()) > 0 && !kinds.IsBuiltin(argocdcm.KindOfItem(e.node))
}

// decidesOnRespect reports whether the option is set either way, or may be by a template.
func decidesOnRespect(app *application) bool {
	decides := func(option *yamlfile.Node) bool {
		text := option.Text()
		return text == respectOption+"=true" || text == respectOption+"=false" || isTemplate(option)
	}
	for _, spec := range app.specs {
		options := spec.Get("syncPolicy", "syncOptions")
		if isTemplate(spec.Get("syncPolicy")) || isTemplate(options) || slices.ContainsFunc(options.Items(), decides) {
			return true
		}
	}
	return strings.Contains(app.root.Get("spec", "templatePatch").Text(), "syncPolicy")
}

// inStatus matches a pointer or a jq expression for the status, which the option leaves alone.
var inStatus = regexp.MustCompile(`^[/.]status\b`)

func ignoresAppliedField(entry *yamlfile.Node) bool {
	for _, field := range ignoreListFields {
		for _, item := range entry.Get(field).Items() {
			if !inStatus.MatchString(item.Text()) {
				return true
			}
		}
	}
	return false
}
