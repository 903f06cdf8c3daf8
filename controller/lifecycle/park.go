package lifecycle

import "time"

// A TTL is parked in its own field, so one that is edited or removed in Git just
// works. Clusters hold such values: neither number can ever change.
const (
	// ParkOffset is added to a TTL to park it. It is sixty years, and the sum
	// still fits the field's 32 bits.
	ParkOffset = 1_900_000_000
	// ParkLimit is the first TTL, in seconds, that is too long to park.
	ParkLimit = 100_000_000
)

// A TTL is how long an object stays once it has finished. The zero value is none.
type TTL struct {
	// Duration is the one that the user wrote, whether or not it is parked.
	Duration         time.Duration
	Parked, Parkable bool
}

// ReadTTL reads the value of a TTL field.
func ReadTTL(seconds int64) TTL {
	switch {
	case 0 <= seconds && seconds < ParkLimit:
		return TTL{Duration: time.Duration(seconds) * time.Second, Parkable: true}
	case ParkOffset <= seconds && seconds < ParkOffset+ParkLimit:
		return TTL{Duration: time.Duration(seconds-ParkOffset) * time.Second, Parked: true}
	}
	return TTL{}
}
