// Package suggest finds the word that a user meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the choice that word is most likely a slip for, if any.
func Closest[S ~string](word S, choices []S) (S, bool) {
	var best S
	// A short word is allowed fewer slips, or it would be close to everything.
	limit := min(2, (len(word)+1)/3)
	for _, choice := range choices {
		// Lengths are cheap to compare, and rule out most choices.
		if len(word) > len(choice)+limit || len(choice) > len(word)+limit {
			continue
		}
		if distance := Slips(word, choice); distance <= limit {
			best = choice
			limit = distance - 1 // A later choice wins only if it is closer still.
		}
	}
	return best, best != ""
}

// Nearest returns the choice that is most like a word, however far that is. There must be one.
func Nearest[S ~string](word S, choices []S) S {
	return slices.MinFunc(choices, func(a, b S) int { return Slips(word, a) - Slips(word, b) })
}

// Slips counts the edits between two words, whatever their case.
func Slips[S ~string](word, choice S) int {
	a, b := strings.ToLower(string(word)), strings.ToLower(string(choice))
	distance := levenshtein.ComputeDistance(a, b)
	// Two letters that change places are one slip.
	for i := 1; distance == 2 && i < len(a); i++ {
		if a[:i-1]+a[i:i+1]+a[i-1:i]+a[i+1:] == b {
			return 1
		}
	}
	return distance
}

// From ends an error message: it lists the choices, and leads with the closest
// if word is near one.
func From[S ~string](word S, choices []S) string {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	all := strings.Join(names, ", ")
	if best, ok := Closest(word, choices); ok {
		return fmt.Sprintf("did you mean %s? (one of %s)", best, all)
	}
	return "use one of " + all
}

// Some lists the first few of some names, and counts the rest.
func Some[S ~string](names []S, most int) string {
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, string(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}
