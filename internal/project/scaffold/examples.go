package scaffold

import (
	"path"
	"strconv"

	"github.com/hookhealth/hookhealth/internal/kube/crd"
)

type fields = map[string]any

// examples makes up one object for each answer of the starting rules, by the name of its file.
func (s signs) examples() map[string]fields {
	ready := func(generation int) fields {
		status := s.statusAt(generation, s.Ready)
		if s.ReadyCondition != "" {
			status["conditions"] = []any{s.trueCondition(s.ReadyCondition, "Up to date", generation)}
		} else if s.Ready == nil {
			status["ready"] = true
		}
		return s.object(status)
	}
	examples := map[string]fields{"new": s.object(nil), "ready": ready(2)}
	if s.StaleTests() != nil {
		examples["changed"] = ready(1)
	}
	if s.Paused != nil {
		examples["paused"] = s.object(s.statusAt(2, s.Paused))
	}
	failed := s.statusAt(2, s.Failed)
	if s.Failed == nil && s.FailedConditions != nil {
		failed["conditions"] = []any{s.trueCondition(s.FailedConditions[0], "Out of quota", 2)}
	}
	if s.Failed != nil || s.FailedConditions != nil {
		examples["failed"] = s.object(failed)
	}
	return examples
}

func (s signs) object(status fields) fields {
	obj := fields{"apiVersion": path.Join(s.Group, s.version), "kind": s.Kind, "metadata": fields{"name": "example", "generation": 2}}
	if status != nil {
		obj["status"] = status
	}
	return obj
}

// statusAt returns a status that is about some generation, and is in the first of some phases.
func (s signs) statusAt(generation int, phases []string) fields {
	status := fields{}
	if s.status.At("observedGeneration").Is(crd.String) {
		status["observedGeneration"] = strconv.Itoa(generation)
	} else if s.status.Has("observedGeneration") {
		status["observedGeneration"] = generation
	}
	if phases != nil {
		status[s.Phase] = phases[0]
	}
	return status
}

func (s signs) trueCondition(name, message string, generation int) fields {
	c := fields{"type": name, "status": "True"}
	for key, value := range (fields{"message": message, "observedGeneration": generation}) {
		if s.ConditionsHave(key) {
			c[key] = value
		}
	}
	return c
}
