package appset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"dario.cat/mergo"
)

// A combination is the settings of a matrix or a merge.
type combination struct {
	Generators []generator `json:"generators"`
	MergeKeys  []string    `json:"mergeKeys"`
}

// errTooDeep is for what Argo CD's types have no room for.
var errTooDeep = errors.New("a matrix or a merge may hold another, but that one may hold no third")

// matrix pairs each set of parameters from the first generator with each that the second then gives.
func (s set) matrix(c combination, depth int) (all []params, err error) {
	if depth > 2 {
		return nil, errTooDeep
	}
	if len(c.Generators) != 2 {
		return nil, fmt.Errorf("a matrix needs exactly two generators, and has %d", len(c.Generators))
	}
	firsts, err := s.generate(c.Generators[0], nil, depth)
	if err != nil {
		return nil, err
	}
	for _, first := range firsts {
		seconds, err := s.generate(c.Generators[1], first, depth)
		if err != nil {
			return nil, err
		}
		for _, second := range seconds {
			pair, err := s.pair(first, second)
			if all = append(all, pair); err != nil || len(all) > maxApplications {
				return all, err
			}
		}
	}
	return all, nil
}

func (s set) pair(first, second params) (params, error) {
	both := params{}
	if s.GoTemplate {
		err := cmp.Or(layOver(both, second), layOver(both, first))
		return both, err
	}
	for _, side := range []params{first, second} {
		for _, key := range slices.Sorted(maps.Keys(side)) {
			value := fmt.Sprint(side[key])
			if other, isTaken := both[key]; isTaken && other != value {
				return nil, fmt.Errorf("both generators of a matrix give %s, with different values", key)
			}
			both[key] = value
		}
	}
	return both, nil
}

// layOver merges nested parameters into others.
func layOver(base, over params) (err error) {
	// The library panics on a map of strings and a map of anything, and so Argo CD does too.
	defer func() {
		if recover() != nil {
			err = errors.New("the values of a git or clusters generator cannot be merged with a map of that name from another generator")
		}
	}()
	return mergo.Merge(&base, over, mergo.WithOverride)
}

// merge lays the later generators over those parameters of the first that agree in the merge keys.
func (s set) merge(c combination, depth int) (base []params, err error) {
	if depth > 2 {
		return nil, errTooDeep
	}
	if len(c.Generators) < 2 || len(c.MergeKeys) == 0 {
		return nil, errors.New("a merge needs mergeKeys, and at least two generators")
	}
	var baseByKey map[string]params
	for i, g := range c.Generators {
		all, err := s.generate(g, nil, depth)
		if err != nil {
			return nil, err
		}
		byKey, err := index(all, c.MergeKeys)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			base, baseByKey = all, byKey
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			switch p, over := baseByKey[key], byKey[key]; {
			case p == nil:
			case s.GoTemplate:
				if err := layOver(p, over); err != nil {
					return nil, err
				}
			default:
				maps.Copy(p, over)
			}
		}
	}
	return base, nil
}

func index(all []params, mergeKeys []string) (map[string]params, error) {
	byKey := map[string]params{}
	for _, p := range all {
		values := params{}
		for _, name := range mergeKeys {
			values[name] = p[name]
		}
		key, _ := json.Marshal(values) // They were decoded from JSON.
		if _, isTaken := byKey[string(key)]; isTaken {
			return nil, fmt.Errorf("a generator in a merge gives %s twice", key)
		}
		byKey[string(key)] = p
	}
	return byKey, nil
}
