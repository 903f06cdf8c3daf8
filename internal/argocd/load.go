package argocd

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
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
		if err := c.loadKey(key, data[key]); err != nil {
			faults = append(faults, newLoadError(key, "", err))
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
	if err := yaml.Unmarshal([]byte(blob), &entries); err != nil {
		return []*LoadError{newLoadError(BlobKey, "", shapeError(err, blobShape))}
	}
	var faults []*LoadError
	for _, gk := range slices.Sorted(maps.Keys(entries)) {
		entry, err := blobEntry(entries[gk])
		if err != nil {
			faults = append(faults, newLoadError(BlobKey, gk, err))
		}
		c[gk] = entry
	}
	return faults
}

func blobEntry(data json.RawMessage) (Customization, error) {
	if len(data) == 0 || string(data) == "null" {
		const fix = "give it a field such as health.lua, or remove it"
		return Customization{}, withFix(errors.New("the entry is empty"), fix)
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
	if err := entry.IgnoreDifferences.load(raw.IgnoreDifferences); err != nil {
		return entry, err
	}
	err := entry.IgnoreResourceUpdates.load(raw.IgnoreResourceUpdates)
	return entry, err
}

func (c Customizations) loadKey(name, value string) error {
	if name == CompareOptionsKey {
		return checkCompareOptions(value)
	}
	key, err := ParseKey(name)
	if key == (Key{}) {
		// The key is malformed, or it is none of our concern and err is nil.
		return err
	}
	entry := c[key.GroupKind]
	switch key.Field {
	case Health:
		entry.Health = value
		entry.HealthKey = name
	case UseOpenLibs:
		entry.UseOpenLibs, err = parseBool(value)
	case Actions:
		// Argo CD parses these only when it uses them, so they cannot fail here.
	case IgnoreDifferences:
		err = entry.IgnoreDifferences.load(value)
	case IgnoreResourceUpdates:
		err = entry.IgnoreResourceUpdates.load(value)
	case KnownTypeFields:
		err = shapeError(yaml.Unmarshal([]byte(value), new([]knownTypeField)), knownTypesShape)
	default:
		return withFix(fmt.Errorf("unknown customization %q", key.Field), suggest.From(key.Field, Fields()))
	}
	c[key.GroupKind] = entry
	return err
}

func checkCompareOptions(value string) error {
	var options struct {
		IgnoreAggregatedRoles              bool   `json:"ignoreAggregatedRoles"`
		IgnoreResourceStatusField          string `json:"ignoreResourceStatusField"`
		IgnoreDifferencesOnResourceUpdates bool   `json:"ignoreDifferencesOnResourceUpdates"`
	}
	return shapeError(yaml.Unmarshal([]byte(value), &options), compareOptionsShape)
}

func parseBool(value string) (bool, error) {
	parsed, err := strconv.ParseBool(value)
	if err != nil {
		const fix = `write "true" or "false", with no line break after it`
		return false, withFix(fmt.Errorf("%q is not a boolean", value), fix)
	}
	return parsed, nil
}

// load replaces the lists, since a key hides what the blob says and does not add to it.
func (i *Ignore) load(text string) error {
	*i = Ignore{}
	return shapeError(yaml.Unmarshal([]byte(text), i), ignoreShape)
}
