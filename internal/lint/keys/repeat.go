package keys

import "github.com/hookhealth/hookhealth/internal/argocd"

// A repeat is a key that sets a field of a kind which an earlier setting has set.
type repeat struct {
	earlier, later *setting
}

func (c *Config) repeats() []repeat {
	var repeats []repeat
	last := map[argocd.Key]*setting{}
	for _, s := range c.settings {
		// A repeat within the blob is a repeated key of one of its mappings.
		earlier, ok := last[s.Key]
		if ok && !s.inBlob {
			repeats = append(repeats, repeat{earlier: earlier, later: s})
		}
		last[s.Key] = s
	}
	return repeats
}

// isSameKey reports whether the two are written under the same name, as opposed
// to one being in the blob or in the operator's own fields.
func (r repeat) isSameKey() bool {
	return !r.earlier.inBlob && r.earlier.node.Key() == r.later.node.Key()
}
