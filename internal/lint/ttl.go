package lint

import (
	"fmt"
	"time"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/tend"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var (
	jobTTL = Rule{
		ID: "job-ttl", Severity: Warning,
		Doc: "A Job or Workflow that is no hook has a TTL. Once that deletes it, the app is OutOfSync and it runs again. Admission cures this for Jobs.",
	}
	hookTTL = Rule{
		ID: "hook-ttl", Severity: Warning,
		Doc: "A hook's TTL can delete it before Argo CD reads its result: a sync hook before 3.0, or a delete hook. It is a warning up to three minutes, which is how long Argo CD can go between looks, and a note under an hour. Admission cures it.",
	}
)

const (
	refreshInterval = 3 * time.Minute
	safeTTL         = time.Hour
)

// shortestTTL returns nil if no TTL would ever delete the object.
func (m manifest) shortestTTL() (node *yamlfile.Node, ttl time.Duration) {
	for _, kind := range tend.Kinds {
		if kind.GroupKind() != m.kind {
			continue
		}
		for _, path := range kind.TTLFields {
			field := m.Get(path...)
			seconds, isNumber := field.Decode().(float64)
			if t := lifecycle.ReadTTL(int64(seconds)); isNumber && t.Parkable && (node == nil || t.Duration < ttl) {
				node, ttl = field, t.Duration
			}
		}
	}
	return node, ttl
}

func (p *pass) checkTTL(m manifest) {
	field, ttl := m.shortestTTL()
	if field == nil {
		return
	}
	parked := p.Admission && m.annotations[lifecycle.SkipAnnotation] != "true"
	if !m.hook.IsHook {
		const message = "once this TTL deletes the %s, the app is OutOfSync whatever is ignored, and the next sync or self-heal runs it again"
		switch {
		case m.kind == workflowKind:
			p.report(jobTTL, field.Pos(), fmt.Sprintf(message, "Workflow"), "remove ttlStrategy, or make the Workflow a hook")
		case !parked:
			p.report(jobTTL, field.Pos(), fmt.Sprintf(message, "Job"), "remove the TTL, make the Job a hook, or install hookhealth's admission layer")
		}
		return
	}

	rule, consequence := hookTTL, "Argo CD then runs it again"
	if ttl > refreshInterval {
		rule = hookTTL.as(Note)
	}
	switch {
	case parked || ttl >= safeTTL:
		return
	case m.hook.Sync && !p.Version.Has(argocd.HookFinalizers):
		consequence = "the sync then waits for it forever"
	case !m.hook.Delete():
		return
	}
	p.report(rule, field.Pos(), fmt.Sprintf("a TTL of %s can delete this hook before Argo CD has read its result, and %s", ttl, consequence),
		"use a hook-delete-policy in place of the TTL, raise it to an hour, or install hookhealth's admission layer")
}
