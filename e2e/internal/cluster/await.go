package cluster

import (
	"fmt"
	"testing"
	"time"
)

// Patience is how long anything may take. It is long so that a busy machine
// passes; no test of the gate waits it out unless it fails.
const Patience = 2 * time.Minute

// Await polls until done holds.
func Await(t testing.TB, done func() bool, what string, args ...any) {
	t.Helper()
	if !Within(Patience, done) {
		t.Fatalf("timed out waiting for %s", fmt.Sprintf(what, args...))
	}
}

// Within reports whether done comes to hold in the given time. Only the long tests
// judge by that, to show that stock Argo CD is stuck.
func Within(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
