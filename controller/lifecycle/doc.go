// Package lifecycle decides what to do with a Job or Workflow of Argo CD's, so
// that none goes before Argo CD has read its result, and none stays forever.
//
// [Decide] is the whole of it: a pure function of the object, its Application
// and the time. It does no I/O and keeps no state.
//
//	            the object ends       Argo CD no longer needs it     the finalizer comes off,
//	                                                                  and the TTL is honoured
//	Running ─────────────────▶ Finished ─────────────────▶ Acknowledged ─────────────────▶ Released
//
// Two things keep a finished object. Argo CD's hook finalizer stops any deleter.
// A parked TTL, which is the real one plus sixty years, stops Kubernetes' own.
//
// Argo CD records nowhere that it has read a result, so that is inferred from
// the Application. A sync hook is acknowledged when no operation is in flight; a
// delete hook when the Application has dropped the matching finalizer; and
// either when the Application is gone. Not knowing is never taken for gone.
//
// Read decide.go, and then the three concerns that it asks: finalizer.go,
// guard.go and ttl.go. keep.go says which Jobs outlive their TTL.
// docs/lifecycle.md has a timeline of each failure.
package lifecycle
