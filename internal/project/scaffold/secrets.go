package scaffold

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/lua"
)

// A fixture is committed, and any string of a live object can be a secret. So a string
// is kept only for a reason: it is of a harmless sort, or the check needs it.

// A check is the script that a fixture is to test.
type check interface {
	Trace(obj map[string]any) lua.Trace
}

// withoutSecrets returns a copy of an object that has its shape, its numbers and its
// harmless strings, and what else the check needs to give the same answer.
func withoutSecrets(obj map[string]any, c check) map[string]any {
	trace := c.Trace(obj)
	isRead := map[string]bool{}
	for _, path := range trace.Reads {
		isRead[fieldpath.Key(path)] = true
	}

	// These go by value, so that strings which were equal stay equal.
	kept, doubtful := map[string]bool{}, map[string]bool{}
	mapLeaves(obj, func(l leaf) any {
		text, isString := l.value.(string)
		switch {
		case !isString || l.isCredential:
		case l.isHarmless(text, isRead[fieldpath.Key(l.path)]):
			kept[text] = true
		case isRead[fieldpath.Key(l.path)]:
			doubtful[text] = true
		}
		return l.value
	})
	maps.DeleteFunc(doubtful, func(text string, _ bool) bool { return kept[text] })

	secrets := redact.SecretsOf(obj)
	least := keepOnly(obj, kept, secrets)
	if len(doubtful) == 0 {
		return least
	}
	maps.Copy(kept, doubtful)
	want := c.Trace(keepOnly(obj, kept, secrets)).Result
	if c.Trace(least).Result == want {
		return least
	}
	// A loop reads all the annotations to find one, so to be read is not enough.
	for _, text := range slices.Sorted(maps.Keys(doubtful)) {
		kept[text] = false
		kept[text] = c.Trace(keepOnly(obj, kept, secrets)).Result != want
	}
	return keepOnly(obj, kept, secrets)
}

// keepOnly returns a copy of an object with no credential, and a numbered mark for each
// string that is not kept. What is empty stays so, since a check may ask that.
func keepOnly(obj map[string]any, kept map[string]bool, secrets redact.Secrets) map[string]any {
	withoutQuotes := quotesOf(obj, kept)
	marks := map[string]string{}
	return mapLeaves(obj, func(l leaf) any {
		text, isString := l.value.(string)
		switch {
		case l.isCredential:
			return l.standIn()
		case !isString || text == "" || l.isIdentity():
			return l.value
		case kept[text] && proseKey.MatchString(l.key):
			return withoutQuotes.Replace(secrets.Text(text))
		case kept[text]:
			return secrets.Text(text)
		case marks[text] == "":
			marks[text] = fmt.Sprint(redact.Mark, "-", len(marks)+1)
		}
		return marks[text]
	})
}

// shortestQuote keeps values such as "true" and "failed" from matching the words of a message.
const shortestQuote = 8

// quotesOf returns a replacer of the free values that are not kept, since a message may quote them.
func quotesOf(obj map[string]any, kept map[string]bool) *strings.Replacer {
	var values []string
	mapLeaves(obj, func(l leaf) any {
		text, _ := l.value.(string)
		if len(text) >= shortestQuote && !kept[text] && l.key != "name" && slices.ContainsFunc(l.path, openKey.MatchString) {
			values = append(values, text)
		}
		return l.value
	})
	// The longest go first, since one may start with another.
	slices.SortStableFunc(values, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, value := range values {
		pairs = append(pairs, value, redact.Mark)
	}
	return strings.NewReplacer(pairs...)
}

// A leaf is a value in an object that is neither a map nor a list.
type leaf struct {
	value any
	// path has the keys and indexes from the top, and key is the last of the keys.
	path         []string
	key          string
	isCredential bool
}

// mapLeaves returns a copy of an object that has what f gives for each leaf, in sorted order.
func mapLeaves(obj map[string]any, f func(leaf) any) map[string]any {
	var walk func(at leaf) any
	walk = func(at leaf) any {
		switch value := at.value.(type) {
		case map[string]any:
			isSecretData := obj["kind"] == "Secret" && len(at.path) == 1 && (at.key == "data" || at.key == "stringData")
			fields := make(map[string]any, len(value))
			for _, key := range slices.Sorted(maps.Keys(value)) {
				isCredential := isSecretData || redact.IsCredential(value, key)
				fields[key] = walk(leaf{value[key], append(slices.Clip(at.path), key), key, isCredential})
			}
			return fields
		case []any:
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = walk(leaf{item, append(slices.Clip(at.path), strconv.Itoa(i)), at.key, at.isCredential})
			}
			return items
		}
		return f(at)
	}
	return walk(leaf{value: obj}).(map[string]any)
}

// standIn returns a value of the credential's type.
func (l leaf) standIn() any {
	switch l.value.(type) {
	case nil, bool:
		return l.value
	case string:
		if l.value == "" {
			return ""
		}
		if l.path[0] == "data" {
			return base64.StdEncoding.EncodeToString([]byte(redact.Mark))
		}
		return redact.Mark
	}
	return 0
}

var (
	identity = regexp.MustCompile(`^(apiVersion|kind|metadata\.(name|generateName|namespace|finalizers\.\d+))$`)
	// syncKey matches the annotations that say what part an object plays in a sync.
	syncKey = regexp.MustCompile(`^(argocd\.argoproj\.io/(hook|sync-)|helm\.sh/hook)`)
	// nameKey matches the fields that name something, and stateKey those of a status that give a state.
	nameKey  = regexp.MustCompile(`^(apiVersion|kind|name|namespace)$`)
	stateKey = regexp.MustCompile(`(?i)(phase|state|status|health|reason|type)$`)
	proseKey = regexp.MustCompile(`(?i)(message|error|reason)s?$`)
	// openKey matches the fields that hold whatever their author likes.
	openKey = regexp.MustCompile(`^(values?|env|args|command|data|annotations|parameters)$`)

	name = regexp.MustCompile(`^[\w./-]+$`)
	// measure matches a time, and a short number with its unit, such as 500m, 1.2.3 or 2/3.
	measure = regexp.MustCompile(`^(\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)|v?\d{1,5}([./]\d{1,5}){0,2}([a-zA-Z]i?|ms|%)?)$`)
	// words matches such as Ready, NotReady and in-progress.
	words = regexp.MustCompile(`^[A-Z]?[a-z]+([A-Z _-][a-z]+){0,3}$`)
)

func (l leaf) isIdentity() bool { return identity.MatchString(strings.Join(l.path, ".")) }

// isHarmless reports whether a string is of a sort that is kept whether or not the check needs it.
func (l leaf) isHarmless(text string, isRead bool) bool {
	inStatus := l.path[0] == "status"
	switch {
	case l.isIdentity(), syncKey.MatchString(l.key):
		return true
	case slices.ContainsFunc(l.path, openKey.MatchString), slices.ContainsFunc(l.path, redact.IsCredentialKey):
		return false
	case nameKey.MatchString(l.key), inStatus && stateKey.MatchString(l.key) && !proseKey.MatchString(l.key):
		return name.MatchString(text) || words.MatchString(text)
	case inStatus && proseKey.MatchString(l.key):
		return true
	}
	return measure.MatchString(text) || (inStatus || isRead) && words.MatchString(text)
}
