package generator

import (
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A script carries a checksum, which shows who wrote it. An item of an ignore list and
// a useOpenLibs cannot, so a merge notes those that it writes in a key of argocd-cm,
// which Argo CD passes over. Users' files hold that key, so neither its name nor its
// format may change.
const recordKey = "hookhealth.added"

const recordHeader = "# What hookhealth added beside its scripts, for merge --prune and --remove. Do not edit.\n"

// A record is the value of [recordKey].
type record struct {
	// Kinds may lack a kind in a file from an earlier release; see [config.guessClaim].
	Kinds map[health.GroupKind]claim `json:"kinds,omitempty"`
	// WereEmpty names the fields that were there, and empty, before a merge filled them.
	WereEmpty []string `json:"wereEmpty,omitempty"`
}

// A claim is what hookhealth wrote for one kind, apart from its script.
type claim struct {
	Ignored []argocdcm.Ignored `json:"ignoreDifferences,omitempty"`
	// NewList is set if the kind had no ignore list of its own before.
	NewList  bool       `json:"newList,omitempty"`
	OpenLibs libsChange `json:"useOpenLibs,omitempty"`
}

// A libsChange is how hookhealth turned useOpenLibs on.
type libsChange string

const (
	libsAdded    libsChange = "added"
	libsSwitched libsChange = "switched" // from the user's false
)

func (c claim) equal(other claim) bool {
	sameItems := len(except(c.Ignored, other.Ignored)) == 0 && len(except(other.Ignored, c.Ignored)) == 0
	return sameItems && c.NewList == other.NewList && c.OpenLibs == other.OpenLibs
}

func readRecord(source *argocdcm.Source) (record, error) {
	var r record
	entry, _ := source.Entry(recordKey)
	if err := yamlfile.Unmarshal(entry.Value, &r); err != nil {
		return r, entry.Node.Pos().Fault(recordKey+" is not as hookhealth wrote it: "+yamlfile.WithoutValues(err.Error()),
			"restore it, or remove the key, after which what it listed counts as yours")
	}
	return r, nil
}

// text returns the record as it is stored, or "" if it has nothing to say.
func (r record) text() string {
	if len(r.Kinds) == 0 && len(r.WereEmpty) == 0 {
		return ""
	}
	// Nothing in a record can fail to encode.
	encoded, _ := yaml.Marshal(r)
	return recordHeader + string(encoded)
}

// ttlOfJobs is the only item that a built-in check has added without a record.
var ttlOfJobs = argocdcm.Ignored{List: argocdcm.JSONPointers, Value: "/spec/ttlSecondsAfterFinished"}

// guessClaim reads the files of releases that kept no record, or only a part of one. It returns what
// hookhealth wrote for a kind, given the items that its check asks for. A merge writes
// a new list right after the kind's new script, where
// one that the user had before cannot be. Anywhere else, the list may be the user's.
func (c *config) guessClaim(gk health.GroupKind, list *argocdcm.IgnoreList, asked []argocdcm.Ignored) claim {
	var guess claim
	script := c.loaded[gk].Health
	if !IsGenerated(script) {
		return guess
	}
	if openedLibs(script) && c.source.OpenLibsNode(gk).Exists() && c.loaded[gk].UseOpenLibs {
		guess.OpenLibs = libsAdded
	}
	if gk == "batch/Job" {
		asked = append(slices.Clone(asked), ttlOfJobs)
	}
	hasAsked := len(common(list.Items, asked)) > 0
	if hasAsked && list.Follows(c.source.ScriptNode(gk, c.loaded[gk])) && !c.mayHaveReplaced(gk) {
		guess.Ignored = common(list.Items, slices.Concat(c.hiddenItems(gk), asked))
		guess.NewList = true
	}
	return guess
}

// mayHaveReplaced reports whether a generated script may stand where the user's did before
// --force. A merge adds scripts in the order of their kinds, so a new one comes after
// those of the built-in checks that sort before it.
func (c *config) mayHaveReplaced(gk health.GroupKind) bool {
	if gk.IsGlob() {
		// The blob has its own place in the file.
		return false
	}
	return slices.ContainsFunc(health.Builtin(), func(check health.Check) bool {
		earlier := check.GroupKind
		return earlier < gk && IsGenerated(c.loaded[earlier].Health) &&
			c.source.Precedes(c.loaded[gk].HealthKey, c.loaded[earlier].HealthKey)
	})
}

// distinct returns each item once, in the order of their first appearance.
func distinct[T comparable](items []T) []T { return except(items, nil) }

// except returns the items of a that are not in b, each once.
func except[T comparable](a, b []T) []T {
	var items []T
	for _, item := range a {
		if !slices.Contains(b, item) && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// common returns the items of a that are also in b, each once.
func common[T comparable](a, b []T) []T { return except(a, except(a, b)) }
