package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/testcases"
)

// ruleSummary gives a rule's description, or else its condition, on one line.
func ruleSummary(description, when string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(cmp.Or(description, when, "no earlier rule matches"))) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, " ")
}

// notReached words a rule that no fixture reaches.
func notReached(r testcases.Rule) string {
	name := cmp.Or(r.Name, fmt.Sprint("rule ", r.Number))
	return fmt.Sprintf("%s is not reached: %s", name, ruleSummary(r.Description, r.When))
}

// missedRule is notReached, after the rule's place if it has one.
func missedRule(c testcases.Coverage, r testcases.Rule) string {
	if c.Script.File == "" {
		return notReached(r)
	}
	return fmt.Sprintf("%s:%d: %s", c.Script.File, r.Line, notReached(r))
}
