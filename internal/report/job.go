package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// maxSummary is the most bytes of a step's summary. The runner drops a larger one whole.
const maxSummary = 1 << 20

// A Job is one command's part of a GitHub Actions job. All the results that are written to it
// share one step's annotations, and one summary.
type Job struct {
	name   string
	stdout io.Writer
	// log has both streams, in the order in which they were written.
	log strings.Builder
	aside
}

// An aside is what GitHub shows outside the log.
type aside struct {
	annotations []annotation
	// comment is the Markdown of a review.
	comment string
}

// A keeper is a writer that takes a result's aside, to show it later.
type keeper interface{ keep(aside) }

func (a *aside) keep(more aside) {
	a.annotations, a.comment = append(a.annotations, more.annotations...), cmp.Or(more.comment, a.comment)
}

// NewJob returns the job of a command with a name such as "hookhealth lint".
func NewJob(name string, stdout io.Writer) *Job { return &Job{name: name, stdout: stdout} }

// Stream returns what the command is to use in place of one of its streams. Each write must end a line.
func (j *Job) Stream(w io.Writer) io.Writer { return stream{j, w} }

type stream struct {
	*Job
	to io.Writer
}

// Write escapes all that it gets, since the runner takes commands from standard error too, where Helm's words go.
func (s stream) Write(text []byte) (int, error) {
	var p page
	for line := range bytes.Lines(text) {
		p.linef("%s", bytes.TrimSuffix(line, []byte("\n")))
	}
	s.log.Write(p.Bytes())
	return len(text), p.flush(s.to)
}

// Fail makes an annotation of what stopped the command.
func (j *Job) Fail(err error) {
	j.annotations = append(j.annotations, annotation{severity: finding.Error, rank: ofStep, title: j.name, message: err.Error()})
}

// Close writes the annotations.
func (j *Job) Close() error {
	p := page{aside: j.aside}
	return p.flush(j.stdout)
}

// Summary returns the Markdown to add to what the step's summary holds already, or "" if that is full.
// It has the comment on a review, if there is one, and the whole log.
func (j *Job) Summary(earlier string) string {
	const leftOut = "    ... and %d more lines, which only the log has room for\n"
	start, end := "\n### "+j.name+"\n\n", ""
	if j.comment != "" {
		start, end = "\n<details><summary>The whole report</summary>\n\n", "\n</details>\n"
		// --summary may have named the same file.
		if !strings.HasSuffix(earlier, j.comment) {
			start = j.comment + start
		}
	}
	left := strings.Count(j.log.String(), "\n")
	room := maxSummary - len(earlier) - len(start) - len(end) - len(fmt.Sprintf(leftOut, left))
	if room < 0 {
		return ""
	}
	var block strings.Builder
	for line := range strings.Lines(j.log.String()) {
		// Unlike a fence, an indented block has no end that a user's text could forge.
		if line = "    " + line; block.Len()+len(line) > room {
			fmt.Fprintf(&block, leftOut, left)
			break
		}
		block.WriteString(line)
		left--
	}
	return start + block.String() + end
}

// Held keeps results back, with their annotations, until it is known whether they are wanted.
type Held struct{ page }

// Release writes them on.
func (h *Held) Release(w io.Writer) error { return h.flush(w) }
