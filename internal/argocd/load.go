package argocd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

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
		if fault := c.loadKey(key, data[key]); fault != nil {
			fault.Key = key
			faults = append(faults, fault)
		}
	}
	return c, faults
}

// The shapes that Argo CD decodes each value into, in words for an error.
const (
	blobShape  = "a YAML map with a group/Kind for each key"
	entryShape = "a map in which health.lua.useOpenLibs is a boolean, knownTypeFields a list, " +
		"and every other field a string (start it with |)"
	ignoreShape         = "a YAML map with lists under jsonPointers, jqPathExpressions or managedFieldsManagers"
	knownTypesShape     = "a YAML list of field and type"
	compareOptionsShape = "a YAML map such as ignoreAggregatedRoles: true"
)

type knownTypeField struct {
	Field string `json:"field"`
	Type  string `json:"type"`
}

func (c Customizations) loadBlob(blob string) []*LoadError {
	var entries map[health.GroupKind]json.RawMessage
	if err := yamlfile.Unmarshal(blob, &entries); err != nil {
		fault := shapeError(err, blobShape)
		fault.Key = BlobKey
		return []*LoadError{fault}
	}
	var faults []*LoadError
	for _, gk := range slices.Sorted(maps.Keys(entries)) {
		entry, fault := blobEntry(entries[gk])
		if fault != nil {
			fault.Key, fault.GroupKind = BlobKey, gk
			faults = append(faults, fault)
		}
		c[gk] = entry
	}
	return faults
}

func blobEntry(data json.RawMessage) (Customization, *LoadError) {
	if len(data) == 0 || string(data) == "null" {
		return Customization{}, &LoadError{Problem: "the entry is empty", Fix: "give it a field such as health.lua, or remove it"}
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
		return Customization{}, shapeError(err, entryShape)
	}
	entry := Customization{Health: raw.Health, HealthKey: BlobKey, UseOpenLibs: raw.UseOpenLibs}
	fault := cmp.Or(entry.IgnoreDifferences.load(raw.IgnoreDifferences), entry.IgnoreResourceUpdates.load(raw.IgnoreResourceUpdates))
	return entry, fault
}

func (c Customizations) loadKey(name, value string) *LoadError {
	if name == CompareOptionsKey {
		return checkCompareOptions(value)
	}
	key, err := ParseKey(name)
	if err != nil {
		return &LoadError{Problem: err.Error()}
	}
	if key == (Key{}) {
		return nil
	}
	var fault *LoadError
	entry := c[key.GroupKind]
	switch key.Field {
	case Health:
		entry.Health = value
		entry.HealthKey = name
	case UseOpenLibs:
		if entry.UseOpenLibs, err = strconv.ParseBool(value); err != nil {
			fault = &LoadError{Problem: fmt.Sprintf("%q is not a boolean", value), Fix: `write "true" or "false", with no line break after it`}
		}
	case Actions:
		// Argo CD parses these only when it uses them, so they cannot fail here.
	case IgnoreDifferences:
		fault = entry.IgnoreDifferences.load(value)
	case IgnoreResourceUpdates:
		fault = entry.IgnoreResourceUpdates.load(value)
	case KnownTypeFields:
		fault = shapeError(yamlfile.Unmarshal(value, new([]knownTypeField)), knownTypesShape)
	default:
		return &LoadError{Problem: fmt.Sprintf("unknown customization %q", key.Field), Fix: suggest.From(key.Field, Fields())}
	}
	c[key.GroupKind] = entry
	return fault
}

func checkCompareOptions(value string) *LoadError {
	var options struct {
		IgnoreAggregatedRoles              bool   `json:"ignoreAggregatedRoles"`
		IgnoreResourceStatusField          string `json:"ignoreResourceStatusField"`
		IgnoreDifferencesOnResourceUpdates bool   `json:"ignoreDifferencesOnResourceUpdates"`
	}
	return shapeError(yamlfile.Unmarshal(value, &options), compareOptionsShape)
}

// load replaces the lists, since a key hides what the blob says and does not add to it.
func (i *Ignore) load(text string) *LoadError {
	*i = Ignore{}
	return shapeError(yamlfile.Unmarshal(text, i), ignoreShape)
}

// A LoadError is a fault for which Argo CD rejects every customization.
type LoadError struct {
	// Key is the key of argocd-cm. GroupKind is the entry in it, for [BlobKey].
	Key       string
	GroupKind health.GroupKind
	// Problem says what is wrong. Fix says what would work, and may be empty.
	Problem, Fix string
	// Want describes the right shape, if the fault is a value of the wrong one.
	Want string
}

// shapeError rewords a decoding error, which would speak of Go types, and says
// what shape is wanted. It returns nil for nil.
func shapeError(err error, want string) *LoadError {
	if err == nil {
		return nil
	}
	return &LoadError{Problem: decodingProblem(err), Fix: "want " + want, Want: want}
}

func decodingProblem(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field != "" {
			return fmt.Sprintf("%s holds a value of the wrong type (%s)", mismatch.Field, mismatch.Value)
		}
		return fmt.Sprintf("the value has the wrong type (%s)", mismatch.Value)
	}
	// The outer errors only say that the library was converting YAML to JSON.
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return yamlfile.WithoutValues(err.Error())
}
