package keys

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var duplicateKeyRule = rule.Rule[*Config]{
	ID:       "duplicate-key",
	Severity: finding.Warning,
	Check:    checkDuplicateKey,
	Doc:      "A key or field stands twice, and only the last counts.",
}

const keepOne = "keep one, with the content of both"

func checkDuplicateKey(c *Config) []rule.Problem {
	records := c.records
	if c.blob != nil {
		records = append([]record{{name: argocd.BlobKey, node: c.blob, isExact: true}}, records...)
	}
	return slices.Concat(duplicateFields(c.Context, records), duplicateSettings(c))
}

func checkDuplicateKeyInApplication(app *application) []rule.Problem {
	return duplicateFields(app.Context, app.entries)
}

func exactCase(key string) string { return key }

func duplicateFields(ctx rule.Context, records []record) []rule.Problem {
	var problems []rule.Problem
	for _, r := range records {
		for _, again := range r.node.Repeats(r.normalize) {
			problems = append(problems, rule.Problem{
				At:      ctx.At(again.Node),
				Message: fmt.Sprintf("%s is set twice in %s, and only one counts", again.Key(), r.name),
				Fix:     keepOne,
			})
		}
	}
	return problems
}

func duplicateSettings(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, r := range c.repeats() {
		if !r.isSameKey() || isOverride(r.later) {
			continue
		}
		problems = append(problems, rule.Problem{
			At:      c.At(r.later.node),
			Message: fmt.Sprintf("%s is set twice, and only this one counts", r.later.Key),
			Fix:     keepOne,
		})
	}
	return problems
}

// isOverride reports whether a key that was set before stands only once in its own
// mapping. It then overrides a merge key or another mapping, as people do on purpose.
func isOverride(s *setting) bool {
	isThisKey := func(node yamlfile.Repeat) bool { return node.Key() == s.node.Key() }
	isPlainKey := s.node.Key() == s.String()
	return isPlainKey && !slices.ContainsFunc(s.node.Parent().Repeats(exactCase), isThisKey)
}
