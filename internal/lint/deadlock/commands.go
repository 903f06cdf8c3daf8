package deadlock

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// readAwaitedJobs takes each word of an init container that speaks of Jobs for the name of one. Most name nothing, and so need nothing.
func (r reader) readAwaitedJobs(container *yamlfile.Node, doubts []doubt) {
	speaksOfJobs := func(text string) bool { return strings.Contains(strings.ToLower(text), "job") }
	isAboutJobs := func(variable *yamlfile.Node) bool { return speaksOfJobs(variable.Get("name").Text()) }
	if !speaksOfJobs(purposeOf(container)) && !slices.ContainsFunc(container.Get("env").Items(), isAboutJobs) {
		return
	}
	doubts = joinDoubts(doubts, []doubt{{condition: "the init container waits for that Job"}})
	for _, text := range commandOf(container) {
		at := r.ctx.At(text)
		for _, word := range wordsOf(text.Text()) {
			r.needs = append(r.needs, need{ref: r.refTo(jobKind, "", word), at: at, rule: waitsForLaterHook, doubts: doubts})
		}
	}
}

var (
	migrates = regexp.MustCompile(`(?i)migrat|alembic|flyway|liquibase|db[ :-]upgrade`)
	// A container that waits for its database and then migrates it by itself waits for no Job.
	waitsForMigration = regexp.MustCompile(`(?i)(wait|check|until|pending)[\w-]*migrat|migrat\w*[ :_-]+(check|status|wait)`)
)

// purposeOf returns a container's name and command. Its environment is often shared with others, and says nothing.
func purposeOf(container *yamlfile.Node) string {
	texts := []string{container.Get("name").Text()}
	for _, text := range slices.Concat(container.Get("command").Items(), container.Get("args").Items()) {
		texts = append(texts, text.Text())
	}
	return strings.Join(texts, " ")
}

func (r reader) readMigration(container *yamlfile.Node) {
	purpose := r.Name + " " + purposeOf(container)
	if !isInit(container) && migrates.MatchString(purpose) {
		r.offer(r.refTo(migration, "", anyMigration), true)
	}
}

// anyMigration stands for the name of a migration, since nothing tells one from another.
const anyMigration = "(any)"

func (r reader) readAwaitedMigration(container *yamlfile.Node, doubts []doubt) {
	if waitsForMigration.MatchString(purposeOf(container)) {
		doubts = joinDoubts(doubts, []doubt{{condition: "nothing else runs the migration"}})
		r.note(need{ref: r.refTo(migration, "", anyMigration), rule: waitsForLaterHook, doubts: doubts}, container.Get("name"))
	}
}

func (r reader) readMentions(texts []*yamlfile.Node) {
	for _, text := range texts {
		r.words = append(r.words, wordsOf(strings.Clone(text.Text()))...)
		r.speaksOfSecrets = r.speaksOfSecrets || strings.Contains(strings.ToLower(text.Text()), "secret")
	}
}

// commandOf returns the texts that tell a container what to do.
func commandOf(container *yamlfile.Node) []*yamlfile.Node {
	texts := slices.Concat(container.Get("command").Items(), container.Get("args").Items())
	for _, variable := range container.Get("env").Items() {
		texts = append(texts, variable.Get("value"))
	}
	texts = append(texts, container.Get("source"))
	return slices.DeleteFunc(texts, func(text *yamlfile.Node) bool { return text.Text() == "" })
}

// wordsOf returns, once each, the longest runs of characters that could be a name or a flag.
func wordsOf(text string) []string {
	words := strings.FieldsFunc(text, func(c rune) bool { return !isInWord(c) })
	slices.Sort(words)
	return slices.Compact(words)
}

func isInWord(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' || c == '.' || c == '_'
}
