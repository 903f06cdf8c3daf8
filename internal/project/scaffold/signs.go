package scaffold

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// signs is how the objects of a kind show their state. What is exported is for rules.tmpl.
type signs struct {
	Group, Kind string
	version     string
	status      crd.Field

	// Phase is the field of the status whose values are in Ready, Failed and Paused.
	Phase                 string
	Ready, Failed, Paused []string

	ReadyCondition   string
	FailedConditions []string

	// guesses says which words are the usual ones, where the CRD lists none.
	guesses []string
}

var (
	phaseFields     = []string{"phase", "state", "status"}
	usualConditions = []string{"Ready", "Stalled", "Failed", "Degraded"}

	// readyWords is in order of rank, since a kind that ends as Succeeded is not done while Running.
	readyWords = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^(succeeded|success(ful)?|completed?|valid)$`),
		regexp.MustCompile(`(?i)^(ready|healthy)$`),
		regexp.MustCompile(`(?i)^(available|running|active)$`),
		regexp.MustCompile(`(?i)^(bound|provisioned|deployed|established|synced|created|ok)$`),
	}
	pausedWord = regexp.MustCompile(`(?i)^(paused|suspended)$`)
	// A word that would need quoting in a rule is left to the user.
	plainWord = regexp.MustCompile(`^[A-Za-z]\w*$`)
)

// readSigns gives the usual signs to a kind whose schema allows anything.
func readSigns(gk health.GroupKind, crds crd.Set) (signs, error) {
	root, err := crds.Root(gk)
	if err != nil {
		return signs{}, fmt.Errorf("the schema of the CRD for %s cannot be read: %w", gk, err)
	}
	s := signs{version: "v1", status: root.At("status")}
	s.Group, s.Kind = gk.Split()
	if len(crds[gk]) > 0 {
		s.version = crds[gk][0].Version
	}
	if !root.Has("status") {
		return signs{}, fmt.Errorf("the CRD for %s has no status, so its objects show no health and need no check", gk)
	}

	// A state that the schema lists is surer than one that is guessed.
	for _, field := range phaseFields {
		if s.Ready == nil {
			s.usePhases(field, s.status.At(field).Enum())
		}
	}
	if s.HasConditions() {
		s.useConditions()
	}
	if s.Ready != nil || s.ReadyCondition != "" || s.status.At("ready").Is(crd.Boolean) {
		return s, nil
	}
	for _, field := range phaseFields {
		if phase := s.status.At(field); phase.Is(crd.String) && phase.Enum() == nil {
			s.Phase, s.Ready, s.Failed = field, []string{"Ready", "Succeeded", "Completed"}, []string{"Failed", "Error"}
			s.guess("status."+field, slices.Concat(s.Ready, s.Failed))
			return s, nil
		}
	}
	return signs{}, errors.New("the CRD's status has no phase or condition that says an object is ready, only " +
		strings.Join(s.status.Keys(), ", ") + "; to start from the usual rules, leave the CRD out")
}

func (s *signs) usePhases(field string, values []string) {
	if ready, failed := readyAmong(values), matching(values, crd.IsFailure); ready != nil || (failed != nil && s.Phase == "") {
		s.Phase, s.Ready, s.Failed, s.Paused = field, ready, failed, matching(values, pausedWord.MatchString)
	}
}

func (s *signs) useConditions() {
	types := s.status.At("conditions", fieldpath.Item, "type").Enum()
	if types == nil {
		types = usualConditions
		s.guess("the type of a condition", types)
	}
	s.FailedConditions = matching(types, crd.IsFailure)
	if ready := readyAmong(types); ready != nil {
		s.ReadyCondition = ready[0]
	}
}

func (s *signs) guess(what string, words []string) {
	const format = "the CRD lists no values for %s, so the rules have the usual ones: %s"
	s.guesses = append(s.guesses, fmt.Sprintf(format, what, strings.Join(words, ", ")))
}

// gaps says which of the states that the CRD has no rule reads.
func (s signs) gaps() []string {
	var gaps []string
	for _, field := range phaseFields {
		values := slices.DeleteFunc(s.status.At(field).Enum(), func(value string) bool {
			return value == "" || (field == s.Phase && slices.Contains(slices.Concat(s.Ready, s.Failed, s.Paused), value))
		})
		switch {
		case len(values) > 0:
			gaps = append(gaps, fmt.Sprintf("no rule is for these values of status.%s, so add any that are not Progressing: %s",
				field, strings.Join(values, ", ")))
		case field != s.Phase && s.status.At(field).Is(crd.String):
			gaps = append(gaps, fmt.Sprintf("no rule reads status.%s, since the CRD lists no values for it", field))
		}
	}
	return gaps
}

func readyAmong(words []string) []string {
	for _, rank := range readyWords {
		if found := matching(words, rank.MatchString); found != nil {
			return found
		}
	}
	return nil
}

func matching(words []string, matches func(string) bool) []string {
	var found []string
	for _, word := range words {
		if plainWord.MatchString(word) && matches(word) {
			found = append(found, word)
		}
	}
	return found
}

func (s signs) ConditionsHave(field string) bool {
	return s.status.Has("conditions", fieldpath.Item, field)
}

func (s signs) HasConditions() bool { return s.ConditionsHave("type") && s.ConditionsHave("status") }

func (s signs) StaleTests() []string {
	var tests []string
	switch {
	case slices.Equal(s.status.At("observedGeneration").Types(), []crd.Type{crd.Number}):
		tests = append(tests, "status.observedGeneration != metadata.generation")
	case s.status.Has("observedGeneration"):
		tests = append(tests, "string(status.observedGeneration) != string(metadata.generation)")
	}
	if s.ReadyCondition != "" && s.ConditionsHave("observedGeneration") {
		tests = append(tests, fmt.Sprintf("conditions.%s.observedGeneration < metadata.generation", s.ReadyCondition))
	}
	return tests
}

func (s signs) PhaseIs(values []string) string {
	if len(values) == 1 {
		return fmt.Sprintf("status.%s == '%s'", s.Phase, values[0])
	}
	return fmt.Sprintf("status.%s in ['%s']", s.Phase, strings.Join(values, "', '"))
}

// Message returns an expression that says how an object is, or "".
func (s signs) Message() string {
	switch {
	case s.status.At("message").Is(crd.String):
		return "status.message"
	case s.ReadyCondition != "" && s.ConditionsHave("message"):
		return "conditions." + s.ReadyCondition + ".message"
	}
	return ""
}

var (
	//go:embed rules.tmpl
	rulesText     string
	rulesTemplate = template.Must(template.New("rules").Funcs(template.FuncMap{"join": strings.Join}).Parse(rulesText))
)

func (s signs) ruleFile(gk health.GroupKind) (generator.File, error) {
	var content bytes.Buffer
	err := rulesTemplate.Execute(&content, s)
	return generator.File{Path: path.Join(RulesDir, string(gk)+".yaml"), Content: content.Bytes()}, err
}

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
