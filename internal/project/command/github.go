package command

import (
	"cmp"
	"errors"
	"os"

	"github.com/hookhealth/hookhealth/internal/report"
)

// Do runs the command of some name. For GitHub, it ends with the annotations and the job's summary.
func (r Run) Do(name string, command func(Run) error) error {
	if r.Format != report.GitHub {
		return command(r)
	}
	job := report.NewJob(name, r.Stdout)
	r.Stdout, r.Stderr = job.Stream(r.Stdout), job.Stream(r.Stderr)
	err := command(r)
	if err != nil && !errors.Is(err, ErrFindings) && !errors.Is(err, errReported) {
		r.Explain(err)
		job.Fail(err)
		err = errors.Join(err, errReported)
	}
	// The log has it all, so this changes no verdict.
	if unwritten := addToSummary(os.Getenv("GITHUB_STEP_SUMMARY"), job); unwritten != nil {
		r.Notef("the job's summary is not written: %v", unwritten)
	}
	return cmp.Or(job.Close(), err)
}

func addToSummary(file string, job *report.Job) error {
	if file == "" {
		return nil
	}
	out, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	earlier, err := os.ReadFile(file)
	if err == nil {
		_, err = out.WriteString(job.Summary(string(earlier)))
	}
	return cmp.Or(err, out.Close())
}
