package admission

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// This file has the pieces of CEL that the policies are made of.

const hasHookFinalizer = `"` + argocd.HookFinalizer + `" in object.metadata.?finalizers.orValue([])`

const hasNoOwner = "size(object.metadata.?ownerReferences.orValue([])) == 0"

// annotation is an optional value. The policy must define variables.annotations.
func annotation(name string) string { return fmt.Sprintf("variables.annotations[?%q]", name) }

// namesPhase is true if an annotation's list has one of some phases.
func namesPhase(name string, phases ...string) string {
	return fmt.Sprintf(`%s.orValue("").split(",").exists(p, p.trim() in %s)`, annotation(name), list(phases...))
}

func list(texts ...string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func lines(text ...string) string { return strings.Join(text, "\n") }
