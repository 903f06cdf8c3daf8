package argocdcm

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// Scripted is the kinds and globs that have a script among some customizations.
type Scripted struct {
	customizations argocd.Customizations
	names          []health.GroupKind // in order, as index numbers them
	index          Index
}

// ScriptedIn indexes the names that have a script.
func ScriptedIn(c argocd.Customizations) *Scripted {
	s := &Scripted{customizations: c}
	for _, gk := range slices.Sorted(maps.Keys(c)) {
		if c[gk].Health != "" {
			s.names = append(s.names, gk)
			s.index.Add(gk)
		}
	}
	return s
}

// Shadowing returns the kinds that a glob covers and does not answer for, because
// they have scripts of their own.
func (s *Scripted) Shadowing(glob health.GroupKind) []health.GroupKind {
	return slices.DeleteFunc(s.near(glob), func(gk health.GroupKind) bool {
		return gk.IsGlob() || !argocd.Match(glob, gk)
	})
}

// Rivals returns the other globs that offer some of a glob's kinds another script
// than the one given. Argo CD picks among them at random.
func (s *Scripted) Rivals(glob health.GroupKind, script string) []health.GroupKind {
	return slices.DeleteFunc(s.near(glob), func(other health.GroupKind) bool {
		return !AreRivals(glob, script, other, s.customizations[other].Health)
	})
}

// near returns, in order, the names that a glob may meet, and none for a single kind.
func (s *Scripted) near(glob health.GroupKind) []health.GroupKind {
	if !glob.IsGlob() {
		return nil
	}
	var names []health.GroupKind
	for number := range s.index.Near(glob) {
		names = append(names, s.names[number])
	}
	return names
}

// AreRivals reports whether two different globs offer some kind different scripts.
func AreRivals(a health.GroupKind, scriptA string, b health.GroupKind, scriptB string) bool {
	differ := a != b && strings.TrimSpace(scriptA) != strings.TrimSpace(scriptB)
	return differ && a.IsGlob() && b.IsGlob() && GlobsOverlap(a, b)
}

// GlobsOverlap reports whether some kind matches both globs. It takes the group and
// the kind apart, because a "*" can cross a "/" but a real name has only one.
func GlobsOverlap(a, b health.GroupKind) bool {
	if EitherMatches(a, b) {
		return true
	}
	groupA, kindA := a.Split()
	groupB, kindB := b.Split()
	return intersect(groupA, groupB) && intersect(kindA, kindB)
}

// intersect reports whether some text matches two patterns that use only "*".
func intersect(a, b string) bool {
	if !strings.Contains(a, "*") || !strings.Contains(b, "*") {
		return EitherMatches(health.GroupKind(a), health.GroupKind(b))
	}
	// The stars can take up any middle, so only the two ends have to agree.
	return endsAgree(a, b)
}

// endsAgree compares the text before the first "*" of two patterns, and after the last.
func endsAgree(a, b string) bool {
	headA, _, _ := strings.Cut(a, "*")
	headB, _, _ := strings.Cut(b, "*")
	if !strings.HasPrefix(headA, headB) && !strings.HasPrefix(headB, headA) {
		return false
	}
	tailA := a[strings.LastIndex(a, "*")+1:]
	tailB := b[strings.LastIndex(b, "*")+1:]
	return strings.HasSuffix(tailA, tailB) || strings.HasSuffix(tailB, tailA)
}

// EitherMatches reports whether one of two names, read as a glob, covers the other.
func EitherMatches(a, b health.GroupKind) bool {
	return argocd.Match(a, b) || argocd.Match(b, a)
}
