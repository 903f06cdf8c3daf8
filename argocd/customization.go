package argocd

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gobwas/glob"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// Customizations is what argocd-cm says about each kind or glob.
type Customizations map[health.GroupKind]Customization

// A Customization is what argocd-cm says about one kind or glob.
type Customization struct {
	// Health is a Lua script, and HealthKey the key of argocd-cm that holds it.
	Health, HealthKey     string
	UseOpenLibs           bool
	IgnoreDifferences     Ignore
	IgnoreResourceUpdates Ignore
}

// An Ignore lists the parts of an object to leave out of a comparison.
type Ignore struct {
	JSONPointers          []string `json:"jsonPointers"`
	JQPathExpressions     []string `json:"jqPathExpressions"`
	ManagedFieldsManagers []string `json:"managedFieldsManagers"`
}

// A LoadError is a fault for which Argo CD rejects every customization.
type LoadError struct {
	// Key is the key of argocd-cm. GroupKind is the entry in it, for [BlobKey].
	Key       string
	GroupKind health.GroupKind
	Err       error
}

// Error names the key, and the entry in it.
func (e *LoadError) Error() string {
	if e.GroupKind != "" {
		return fmt.Sprintf("%s, entry %s: %v", e.Key, e.GroupKind, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.Key, e.Err)
}

// Unwrap returns the fault.
func (e *LoadError) Unwrap() error { return e.Err }

// CompareOptionsKey is the key of argocd-cm that tunes diffing. Argo CD loads
// it with the customizations.
const CompareOptionsKey = "resource.compareoptions"

// Load reads the data of argocd-cm as Argo CD does: the blob first, then each
// other key in place of the blob's field. Where Argo CD would stop at the first
// fault, Load returns them all, with whatever else it could read.
func Load(data map[string]string) (Customizations, []*LoadError) {
	c := Customizations{}
	faults := c.loadBlob(data[BlobKey])
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if err := c.loadKey(key, data[key]); err != nil {
			faults = append(faults, &LoadError{Key: key, Err: err})
		}
	}
	return c, faults
}

type knownTypeField struct {
	Field string `json:"field"`
	Type  string `json:"type"`
}

func (c Customizations) loadBlob(blob string) []*LoadError {
	var entries map[health.GroupKind]json.RawMessage
	if err := yaml.Unmarshal([]byte(blob), &entries); err != nil {
		return []*LoadError{{Key: BlobKey, Err: shapeError(err, "a YAML map with a group/Kind for each key")}}
	}
	var faults []*LoadError
	for _, gk := range slices.Sorted(maps.Keys(entries)) {
		entry, err := blobEntry(entries[gk])
		if err != nil {
			faults = append(faults, &LoadError{Key: BlobKey, GroupKind: gk, Err: err})
		}
		c[gk] = entry
	}
	return faults
}

func blobEntry(data json.RawMessage) (Customization, error) {
	if len(data) == 0 || string(data) == "null" {
		return Customization{}, errors.New("the entry is empty; give it a field such as health.lua, or remove it")
	}
	var raw struct {
		Health                string           `json:"health.lua"`
		UseOpenLibs           bool             `json:"health.lua.useOpenLibs"`
		Actions               string           `json:"actions"`
		IgnoreDifferences     string           `json:"ignoreDifferences"`
		IgnoreResourceUpdates string           `json:"ignoreResourceUpdates"`
		KnownTypeFields       []knownTypeField `json:"knownTypeFields"`
	}
	if err := json.Unmarshal(data, &raw); err != nil {
		return Customization{}, shapeError(err, "a map in which health.lua.useOpenLibs is a boolean, knownTypeFields a list, and every other field a string (start it with |)")
	}
	entry := Customization{Health: raw.Health, HealthKey: BlobKey, UseOpenLibs: raw.UseOpenLibs}
	err := entry.IgnoreDifferences.load(raw.IgnoreDifferences)
	if err == nil {
		err = entry.IgnoreResourceUpdates.load(raw.IgnoreResourceUpdates)
	}
	return entry, err
}

func (c Customizations) loadKey(name, value string) error {
	if name == CompareOptionsKey {
		var options struct {
			IgnoreAggregatedRoles              bool   `json:"ignoreAggregatedRoles"`
			IgnoreResourceStatusField          string `json:"ignoreResourceStatusField"`
			IgnoreDifferencesOnResourceUpdates bool   `json:"ignoreDifferencesOnResourceUpdates"`
		}
		return shapeError(yaml.Unmarshal([]byte(value), &options), "a YAML map such as ignoreAggregatedRoles: true")
	}
	key, err := ParseKey(name)
	if key == (Key{}) {
		return err
	}
	entry := c[key.GroupKind]
	switch key.Field {
	case Health:
		entry.Health, entry.HealthKey = value, name
	case UseOpenLibs:
		if entry.UseOpenLibs, err = strconv.ParseBool(value); err != nil {
			err = fmt.Errorf(`%q is not a boolean; write "true" or "false", with no line break after it`, value)
		}
	case Actions: // parsed only when used
	case IgnoreDifferences:
		err = entry.IgnoreDifferences.load(value)
	case IgnoreResourceUpdates:
		err = entry.IgnoreResourceUpdates.load(value)
	case KnownTypeFields:
		err = shapeError(yaml.Unmarshal([]byte(value), new([]knownTypeField)), "a YAML list of field and type")
	default:
		return fmt.Errorf("unknown customization %q; %s", key.Field, suggest.From(key.Field, Fields()))
	}
	c[key.GroupKind] = entry
	return err
}

func (i *Ignore) load(text string) error {
	*i = Ignore{}
	return shapeError(yaml.Unmarshal([]byte(text), i), "a YAML map with lists under jsonPointers, jqPathExpressions or managedFieldsManagers")
}

// shapeError rewords a decoding error, which would speak of Go types.
func shapeError(err error, want string) error {
	if err == nil {
		return nil
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field != "" {
			return fmt.Errorf("%s holds a value of the wrong type (%s); want %s", mismatch.Field, mismatch.Value, want)
		}
		return fmt.Errorf("the value has the wrong type (%s); want %s", mismatch.Value, want)
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("%w; want %s", err, want)
}

// Lookup returns the entries whose script could answer for gk: its own, or
// else every glob that matches, in sorted order. Among several globs Argo CD
// picks at random.
func (c Customizations) Lookup(gk health.GroupKind) []health.GroupKind {
	if c[gk].Health != "" {
		return []health.GroupKind{gk}
	}
	var matches []health.GroupKind
	for pattern, entry := range c {
		if entry.Health != "" && Match(pattern, gk) {
			matches = append(matches, pattern)
		}
	}
	slices.Sort(matches)
	return matches
}

// Match reports whether a key of the blob covers gk. A "*" crosses "/" and ".".
func Match(pattern, gk health.GroupKind) bool {
	if !pattern.IsGlob() {
		return pattern == gk
	}
	compiled, err := glob.Compile(string(pattern))
	return err == nil && compiled.Match(string(gk))
}
