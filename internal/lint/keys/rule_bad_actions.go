package keys

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

var badActionsRule = rule.Rule[*setting]{
	ID:       "bad-actions",
	Severity: finding.Error,
	Check:    checkBadActions,
	Doc: "`actions` is invalid YAML, or its Lua does not compile. " +
		"Argo CD finds out only when someone uses it.",
}

func checkBadActions(s *setting) []rule.Problem {
	actions := s.structure
	if !s.isUsableActions() || actions.IsNull() {
		return nil
	}
	if !actions.IsMap() {
		return []rule.Problem{{
			At:      s.at(s.node),
			Message: s.name() + " is not a YAML map, so no action can be listed or run",
			Fix:     "write discovery.lua, and a list under definitions",
		}}
	}

	programs := []*yamlfile.Node{actions.GetFold("discovery.lua")}
	for _, definition := range actions.GetFold("definitions").Items() {
		programs = append(programs, definition.GetFold("action.lua"))
	}
	var problems []rule.Problem
	for _, program := range programs {
		_, err := lua.Compile(program.Text(), lua.Options{})
		if failure, ok := errors.AsType[*lua.Error](err); ok {
			problems = append(problems, rule.Problem{
				At:      s.config.AtLine(program.PosOfLine(failure.Line), slices.Collect(strings.Lines(program.Text())), failure.Line),
				Message: "the Lua in " + s.name() + " cannot run: " + failure.Summary,
				Fix:     cmp.Or(failure.Fix, "correct the syntax"),
			})
		}
	}
	return problems
}
