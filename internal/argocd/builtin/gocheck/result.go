package gocheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
)

func result(status health.Status, format string, args ...any) health.Result {
	return health.Result{Status: status, Message: fmt.Sprintf(format, args...)}
}

// explained gives a summary, followed by whichever details are not empty.
func explained(status health.Status, summary string, details ...string) health.Result {
	parts := append([]string{summary}, details...)
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return health.Result{Status: status, Message: strings.Join(parts, ": ")}
}

// because gives a summary, followed by the reason and message of a condition or the like.
func because(status health.Status, summary string, cause fields) health.Result {
	return explained(status, summary, cause.text("reason"), cause.text("message"))
}

func unknownPhase(phase string) health.Result {
	if phase == "" {
		return result(health.Unknown, "No phase is reported")
	}
	return result(health.Unknown, "The phase is %q", phase)
}
