package keys

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var ignoreNotRespectedRule = rule.Rule[*application]{
	ID:       "ignore-not-respected",
	Severity: finding.Note,
	Check:    checkIgnoreNotRespected,
	Doc: "An Application ignores fields without `RespectIgnoreDifferences=true`, " +
		"so each sync still writes the values in Git over them.",
}

const respectOption = "RespectIgnoreDifferences"

func checkIgnoreNotRespected(app *application) []rule.Problem {
	// A file with no destination is a patch, whose base may have the option.
	isWhole := app.specs[0].Get("destination").Exists()
	if !isWhole || decidesOnRespect(app) {
		return nil
	}
	for _, e := range app.differences() {
		if ignoresAppliedField(e.node) {
			return []rule.Problem{{
				At: app.At(e.node.Parent()),
				Message: fmt.Sprintf("%s only hides a difference: each sync still writes any value in Git over the live one",
					e.name),
				Fix: fmt.Sprintf("add %s=true to %s.syncPolicy.syncOptions, or leave the field out of the manifest",
					respectOption, app.specPath),
			}}
		}
	}
	return nil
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
