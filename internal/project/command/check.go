package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/report"
)

// Check runs merge, test, lint and apps on a project, each even if another fails. It returns the gravest error.
func (r Run) Check(o TestOptions) error {
	switch {
	case r.Project == nil:
		return errors.New("check needs " + project.FileName + " in this folder or above it; " +
			"write one with lines such as `config: [argocd/values.yaml]`, `rules: [rules]` and `tests: [checks]`")
	case len(r.Tests.Value) == 0 && (o.Mutate || o.MinCover != 0):
		return fmt.Errorf("--mutate and --min-cover need tests; list a folder under tests in %s", r.Project.File)
	}
	c := checker{Run: r, said: map[string]bool{}}
	if config := r.Project.MergeTarget(); config == "" {
		c.skip("merge", "config")
	} else {
		c.step("merge", config+" is out of date; run: "+r.commandLine("merge --prune --write"), config,
			func(r Run) error { return r.Merge(nil, MergeOptions{Prune: true, Check: true}) })
	}
	if len(r.Tests.Value) == 0 {
		c.skip("test", "tests")
	} else {
		c.step("test", "a check does not pass its tests; see above", "", func(r Run) error { return r.Test(nil, o) })
	}
	if err := c.lintAndApps(); err != nil {
		return err
	}
	return cmp.Or(report.Steps(r.Stdout, c.steps, r.Format), c.worst)
}

type checker struct {
	Run
	steps []report.Step
	worst error
	// said has the notes so far, and notes those of the current step.
	said  map[string]bool
	notes strings.Builder
}

func (c *checker) skip(name, field string) {
	c.steps = append(c.steps, report.Step{Name: name, Verdict: report.Skipped, Reason: c.Project.File + " lists no " + field})
}

// lintAndApps reads the Applications first, since lint leaves out what they render. It fails only if it is interrupted.
func (c *checker) lintAndApps() error {
	r, repo, unread := c.Run, &gitops.Repository{}, error(nil)
	if r.Stderr = c; c.Apps != nil {
		if repo, unread = r.readApps(c.Stderr); errors.Is(unread, ErrInterrupted) {
			return unread
		}
	}
	var linted []finding.Finding
	c.step("lint", "there are errors or warnings; see above", "", func(r Run) (err error) {
		linted, err = r.lint(nil, unread != nil, cmp.Or(repo, &gitops.Repository{}))
		return err
	})
	switch {
	case c.Apps == nil:
		c.skip("apps", "apps")
	case unread != nil:
		c.step("apps", "", "", func(Run) error { return unread })
	default:
		repo.Findings = slices.DeleteFunc(repo.Findings, func(f finding.Finding) bool { return r.repeats(f, linted) })
		c.step("apps", "", "", func(r Run) error { return cmp.Or(report.Unrendered(r.Stdout, repo, r.Format), r.noteApps(repo)) })
		// The counts stand whether or not it fails.
		c.steps[len(c.steps)-1].Reason = report.Counts(repo)
	}
	return nil
}

// step runs a command. Failure says what its findings mean, and diffs names the file whose diff it prints, if any.
func (c *checker) step(name, failure, diffs string, command func(Run) error) {
	var diff strings.Builder
	r := c.Run
	r.Stderr = c
	c.notes.Reset()
	// GitHub would take a line of the user's file that starts with "::" for a command.
	if diffs != "" && r.Format == report.GitHub {
		r.Stdout = &diff
	}
	err := command(r)
	r.Explain(err)
	if errors.Is(err, errNeedsAdvice) {
		failure = "the config is out of date, and a merge alone does not cure that; see above"
	}
	step := report.Step{Name: name, Verdict: report.Failed, Reason: failure}
	switch {
	case err == nil:
		step.Verdict, step.Reason = report.Passed, ""
	case !errors.Is(err, ErrFindings):
		step.Reason, step.Details = "it could not run; see above", c.notes.String()
		c.worst = errReported
	case diffs != "":
		step.File, step.Details = diffs, c.notes.String()+diff.String()
	}
	c.steps = append(c.steps, step)
	c.worst = cmp.Or(c.worst, err)
}

// Write drops a note that has been said, since the steps read the same files and meet the
// same faults. It relies on [Run.Notef], which makes one write of each.
func (c *checker) Write(note []byte) (int, error) {
	if c.said[string(note)] {
		return len(note), nil
	}
	c.said[string(note)] = true
	c.notes.Write(note)
	return c.Stderr.Write(note)
}
