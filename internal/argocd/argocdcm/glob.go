package argocdcm

import (
	"iter"
	"maps"
	"regexp"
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

// An Index finds, among many kinds and globs, the few that may match or overlap another,
// without a look at every pair. Each name is known by the order in which it was added.
// The zero value is empty.
//
// It goes by a name's four ends: the literal text at the start and at the end of its
// group and of its kind. Two names can only meet if, at each end, the text of one
// continues that of the other.
type Index struct {
	ends []ends
	// having lists the names with exactly some text at an end, and continuing those
	// with that text or more. Each list is in ascending order.
	having, continuing map[end][]int
}

// ends has a name's four ends. Each reads from the outside in, so two are reversed.
type ends [4]string

// An end is the text on one of the four sides.
type end struct {
	side int
	text string
}

// Add gives a name the next number, counting from 0.
func (x *Index) Add(gk health.GroupKind) {
	if x.ends == nil {
		x.having, x.continuing = map[end][]int{}, map[end][]int{}
	}
	number, own := len(x.ends), endsOf(gk)
	x.ends = append(x.ends, own)
	for side, text := range own {
		whole := end{side, text}
		x.having[whole] = append(x.having[whole], number)
		for length := range len(text) + 1 {
			start := end{side, text[:length]}
			x.continuing[start] = append(x.continuing[start], number)
		}
	}
}

// Near yields, in ascending order, every name for which [EitherMatches] or
// [GlobsOverlap] holds with gk, and perhaps some others.
func (x *Index) Near(gk health.GroupKind) iter.Seq[int] {
	own := endsOf(gk)
	return func(yield func(int) bool) {
		for number := range merged(x.fewest(own)) {
			if own.agree(x.ends[number]) && !yield(number) {
				return
			}
		}
	}
}

// fewest returns lists of the names that agree at one end: the one that rules out the most.
func (x *Index) fewest(own ends) [][]int {
	var best [][]int
	least := len(x.ends) + 1
	for side, text := range own {
		lists := [][]int{x.continuing[end{side, text}]}
		count := len(lists[0])
		for length := range len(text) {
			shorter := x.having[end{side, text[:length]}]
			lists = append(lists, shorter)
			count += len(shorter)
		}
		if count < least {
			best, least = lists, count
		}
	}
	return best
}

// merged yields the numbers of some ascending lists in order. It does no work ahead,
// as a caller often wants only the first.
func merged(lists [][]int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for {
			lists = slices.DeleteFunc(lists, func(list []int) bool { return len(list) == 0 })
			if len(lists) == 0 {
				return
			}
			lowest := 0
			for i, list := range lists {
				if list[0] < lists[lowest][0] {
					lowest = i
				}
			}
			if !yield(lists[lowest][0]) {
				return
			}
			lists[lowest] = lists[lowest][1:]
		}
	}
}

func (e ends) agree(other ends) bool {
	for side := range e {
		if !strings.HasPrefix(e[side], other[side]) && !strings.HasPrefix(other[side], e[side]) {
			return false
		}
	}
	return true
}

// groupThenKind matches a name whose only slash is outside all brackets.
var groupThenKind = regexp.MustCompile(`^(?:[^/\\[{]|\{[^/\\[{}]*\}|\[[^/\\\]]*\])*/[^/]*$`)

// endsOf gives no text to a name whose group cannot be told from its kind, so that
// it is near every other.
func endsOf(gk health.GroupKind) ends {
	isCoreKind := !gk.IsGlob() && !strings.Contains(string(gk), "/")
	if !isCoreKind && !groupThenKind.MatchString(string(gk)) {
		return ends{}
	}
	group, kind := gk.Split()
	return ends{literalStart(group), literalStart(reversed(group)), literalStart(kind), literalStart(reversed(kind))}
}

func literalStart(pattern string) string {
	if i := strings.IndexAny(pattern, `*?[]{}\`); i >= 0 {
		return pattern[:i]
	}
	return pattern
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}
