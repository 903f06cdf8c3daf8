package script

import (
	"cmp"
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var luaSyntaxRule = rule.Rule[source]{
	ID:       "lua-syntax",
	Severity: finding.Error,
	Check:    checkLuaSyntax,
	Doc:      "A script does not compile, so every object of its kind is Unknown.",
}

func checkLuaSyntax(s source) []rule.Problem {
	if s.syntaxError == nil {
		return nil
	}
	return []rule.Problem{{
		At:      s.atLine(s.syntaxError.Line),
		Message: fmt.Sprintf("the check for %s does not compile, so its objects read Unknown: %s", s.GroupKind, s.syntaxError.Summary),
		Fix:     cmp.Or(s.syntaxError.Fix, "correct the Lua"),
	}}
}
