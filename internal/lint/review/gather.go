package review

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// Trailer starts the line of a commit message that accepts findings.
const Trailer = "Hookhealth-Accept"

// trailerLine is not held to the last paragraph, since a squashed commit has it in the middle.
var trailerLine = regexp.MustCompile(`(?im)^[ \t]*` + Trailer + `:(.*)$`)

// Accepted has the names, or globs, of the objects and Applications whose findings are meant.
type Accepted []string

// Trailers returns what some commit messages accept.
func Trailers(messages string) (accepted Accepted) {
	for _, match := range trailerLine.FindAllStringSubmatch(messages, -1) {
		accepted = append(accepted, argocd.Words(match[1])...)
	}
	return accepted
}

// Has reports whether it covers an object of an Application.
func (a Accepted) Has(object, application string) bool {
	return slices.ContainsFunc(a, func(glob string) bool {
		matches := func(name string) bool {
			isMatch, _ := path.Match(glob, name) // A bad glob matches nothing, which the user is told.
			return isMatch
		}
		// A parent's plan gives an Application with its namespace.
		parts := strings.Split(glob, "/")
		return matches(object) || matches("Application/"+application) || len(parts) == 3 && matches("Application/"+parts[1]+"/"+application)
	})
}

// Unused returns those that cover none of some findings.
func (a Accepted) Unused(findings []finding.Finding) []string {
	return slices.DeleteFunc(slices.Clone(a), func(glob string) bool {
		return slices.ContainsFunc(findings, func(f finding.Finding) bool { return Accepted{glob}.Has(f.Object, f.Application) })
	})
}

// Gather makes one finding of those that differ only in their names, and a note of each that is accepted.
func Gather(findings []finding.Finding, accepted Accepted) (gathered []finding.Finding) {
	var causes []string
	alike := map[string][]finding.Finding{}
	for _, f := range findings {
		if f.Severity != finding.Note && accepted.Has(f.Object, f.Application) {
			f.Severity, f.Message, f.IsAccepted = finding.Note, "accepted: "+f.Message, true
		}
		cause := causeOf(f)
		if alike[cause] == nil {
			causes = append(causes, cause)
		}
		alike[cause] = append(alike[cause], f)
	}
	for _, cause := range causes {
		gathered = append(gathered, merge(alike[cause]))
	}
	return gathered
}

// causeOf keeps the name of what holds data, since each such deletion needs a decision of its own.
func causeOf(f finding.Finding) string {
	parts := strings.SplitN(f.Object, "/", 3)
	stand := parts[0]
	if f.Rule == dataLoss {
		stand += parts[len(parts)-1]
	}
	words := strings.NewReplacer(f.Object, stand, "Application/"+f.Application, "").Replace(f.Message + f.Fix)
	return fmt.Sprint(f.Rule, f.Severity, words)
}

func merge(alike []finding.Finding) finding.Finding {
	first := alike[0]
	var objects, applications []string
	for _, f := range alike {
		objects, applications = append(objects, f.Object), append(applications, f.Application)
	}
	objects, applications = distinct(objects), distinct(applications)
	switch {
	case len(alike) == 1:
	case len(applications) == 1:
		first.Message += fmt.Sprintf(" (%d objects: %s)", len(alike), suggest.Some(objects, 5))
	case strings.HasPrefix(first.Message, first.Object) && first.Object == "Application/"+first.Application:
		first.Message += fmt.Sprintf(" (%d Applications: %s)", len(applications), suggest.Some(applications, 3))
	default:
		first.Message += fmt.Sprintf(" (%d objects in %d Applications: %s)", len(alike), len(applications), suggest.Some(applications, 3))
	}
	if len(alike) > 1 {
		first.Objects, first.Applications = objects, applications
	}
	if first.Severity != finding.Note {
		condition := "this is meant"
		if first.Rule == refusedUpdate {
			condition = "this takes back a change that was refused, or you will see to it by hand"
		}
		first.Fix += fmt.Sprintf(`; if %s, add "%s: %s" to a commit message`, condition, Trailer, globFor(objects))
	}
	return first
}

// Unless a finding is a note, its fix ends with the trailer that accepts it.
var acceptAdvice = regexp.MustCompile(`^(.*); (if [^;"]*), add "(` + Trailer + `: .*)" to a commit message$`)

// SplitFix takes that end off a fix. The other two results are "" if it has none.
func SplitFix(fix string) (cure, condition, trailer string) {
	if match := acceptAdvice.FindStringSubmatch(fix); match != nil {
		return match[1], match[2], match[3]
	}
	return fix, "", ""
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// globFor lists a few names, and for more has a star in each part in which they differ.
func globFor(names []string) string {
	if len(names) <= 3 {
		return strings.Join(names, ", ")
	}
	parts := strings.Split(names[0], "/")
	for _, name := range names {
		for i, part := range strings.Split(name, "/") {
			if i < len(parts) && parts[i] != part {
				parts[i] = "*"
			}
		}
	}
	return strings.Join(parts, "/")
}
