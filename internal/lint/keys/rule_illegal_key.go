package keys

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
)

var illegalKeyRule = rule.Rule[*Config]{
	ID:       "illegal-key",
	Severity: finding.Error,
	Check:    checkIllegalKey,
	Doc: "A key has a `*`, a `/` or another character that no ConfigMap can hold. The operator makes such " +
		"keys from wildcards.",
}

func checkIllegalKey(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, e := range c.entries {
		if !e.matters || e.illegal == nil {
			continue
		}
		problem := rule.Problem{
			At:      c.At(e.Node),
			Message: e.illegal.Problem + ", so it cannot be applied",
			Fix:     legalPlace(c, e),
		}
		if c.source.Form == argocdcm.Operator {
			problem.Message = e.illegal.Problem + ", so the operator cannot write argocd-cm"
		}
		problems = append(problems, problem)
	}
	return problems
}

// legalPlace says where an entry can be written.
func legalPlace(c *Config, e entry) string {
	if !argocdcm.Resembles(e.Key) {
		return e.illegal.Fix
	}
	meant := e.parsed
	if !e.hasKnownField() || !meant.GroupKind.IsGlob() {
		meant, _ = argocd.ParseKey(meantKey(e.Key))
	}
	switch {
	case meant.GroupKind.IsGlob() && c.source.Form == argocdcm.Operator:
		return moveToBlob(meant) + ", in spec.extraConfig"
	case meant.GroupKind.IsGlob():
		return moveToBlob(meant)
	case meant.Field == "" || argocdcm.CheckKey(meant.String()) != nil:
		return e.illegal.Fix
	case e.Typed:
		return schema.WriteGroupAndKind(meant.GroupKind)
	}
	return renameTo(meant.String())
}

func moveToBlob(key argocd.Key) string {
	return fmt.Sprintf("move it to %s of %q in the map under %s", key.Field.BlobName(), key.GroupKind, argocd.BlobKey)
}
