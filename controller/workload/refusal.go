package workload

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/types"
)

// A refusal is an error of Argo CD's which says that a Job cannot be updated.
// Under server-side diff, such an error ends a sync before it has any result.
// Argo CD keeps only the API server's text, which does not give the namespace.
type refusal struct {
	name string
	// uid is empty unless the text quotes the template, whose labels hold it.
	uid types.UID
}

// isOf reports whether the refusal is of this Job. A name alone shows that only
// if the Application has no other Job of that name.
func (r refusal) isOf(job *Workload, isOnlyOne bool) bool {
	if r.uid != "" {
		return r.uid == job.UID
	}
	return isOnlyOne && r.name == job.Name
}

var (
	invalidObject = regexp.MustCompile(`([\w.]+) \\?"([^"\\]+)\\?" is invalid`)
	uidLabel      = regexp.MustCompile(`controller-uid\W+([0-9a-f-]{36})`)
)

// ImmutableJobs returns the names, in order, of the Jobs that Argo CD's errors
// say cannot be updated.
func ImmutableJobs(messages []string) []string {
	var names []string
	for _, r := range refusalsIn(messages) {
		names = append(names, r.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// refusalsIn reads some messages, each of which may join the errors of several objects.
func refusalsIn(messages []string) []refusal {
	var refusals []refusal
	for _, message := range messages {
		subjects := invalidObject.FindAllStringSubmatch(message, -1)
		details := invalidObject.Split(message, -1)[1:]
		for i, subject := range subjects {
			kind, name := subject[1], subject[2]
			if kind != "Job.batch" || !strings.Contains(details[i], validation.FieldImmutableErrorMsg) {
				continue
			}
			// Without the copies, the whole message would stay in memory.
			r := refusal{name: strings.Clone(name)}
			if label := uidLabel.FindStringSubmatch(details[i]); label != nil {
				r.uid = types.UID(strings.Clone(label[1]))
			}
			refusals = append(refusals, r)
		}
	}
	return refusals
}
