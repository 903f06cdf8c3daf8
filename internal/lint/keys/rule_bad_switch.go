package keys

import (
	"fmt"
	"strconv"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var badSwitchRule = rule.Rule[*Config]{
	ID:       "bad-switch",
	Severity: finding.Error,
	Check:    checkBadSwitch,
	Doc:      "`resource.ignoreResourceUpdatesEnabled` is no boolean.",
}

func checkBadSwitch(c *Config) []rule.Problem {
	toggle, _ := c.source.Entry(updatesEnabledKey)
	_, err := strconv.ParseBool(toggle.Value)
	if toggle.Value != "" && err != nil {
		return []rule.Problem{{
			At: c.At(toggle.Node),
			Message: fmt.Sprintf("%s is %q, which is not a boolean, so the application controller cannot load its settings",
				updatesEnabledKey, toggle.Value),
			Fix: `write "true" or "false"`,
		}}
	}
	return nil
}
