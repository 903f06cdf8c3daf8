package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/report"
)

// CheckOptions say how hard to test, and against which base.
type CheckOptions struct {
	TestOptions
	ChangeOptions
}

// Check runs merge, test, lint and apps on a project, each even if another fails. It returns the gravest error.
func (r Run) Check(o CheckOptions) error {
	switch err := o.validate(); {
	case err != nil:
		return err
	case r.isDiscovered() && len(r.Tests.Value) == 0 && (o.Mutate || o.MinCover != 0):
		return errors.New("--mutate and --min-cover need tests, and none were found; start one with: hookhealth init GROUP/KIND")
	case len(r.Tests.Value) == 0 && (o.Mutate || o.MinCover != 0):
		return fmt.Errorf("--mutate and --min-cover need tests; list a folder under tests in %s", r.Project.File)
	}
	// Without a project file, it acts as if init had written one.
	r.excusesSkipped = r.isDiscovered()
	r.noteStaleVersion()
	c := &checker{Run: r, said: map[string]bool{}}
	// The comment is all that may be on standard output.
	if r.Format == report.Markdown {
		c.Stdout, c.Format = r.Stderr, report.Text
	}
	check := c.checkAll
	if o.Base != "" {
		check = c.checkChange
	}
	review, err := check(o)
	if err != nil {
		return err
	}
	review.Steps = c.steps
	return cmp.Or(report.Change(r.Stdout, review, r.Format, report.Brief), writeSummary(o.Summary, review), c.worst)
}

func (c *checker) mergeAndTest(o TestOptions, step func(name, failure, diffs string, command func(Run) error)) {
	cure := c.commandLine("merge --prune --write")
	if c.isDiscovered() {
		cure = "hookhealth init && " + cure
	}
	switch config := c.Project.MergeTarget(); {
	case config == "":
		c.skip("merge", c.lacks("config"))
	case !c.Project.Merges():
		c.skip("merge", "hookhealth does not manage the health checks in "+config)
	default:
		step("merge", config+" is out of date; run: "+cure, config,
			func(r Run) error { return r.Merge(nil, MergeOptions{Prune: true, Check: true}) })
	}
	if len(c.Tests.Value) == 0 {
		c.skip("test", c.lacks("tests"))
	} else {
		step("test", "a check does not pass its tests; see above", "", func(r Run) error { return r.Test(nil, o) })
	}
}

const lintFailure = "there are errors or warnings; see above"

type checker struct {
	Run
	steps []report.Step
	worst error
	// said has the notes so far, and notes those of the current step.
	said  map[string]bool
	notes strings.Builder
}

func (c *checker) skip(name, reason string) {
	c.steps = append(c.steps, report.Step{Name: name, Verdict: report.Skipped, Reason: reason})
}

var notFound = map[string]string{"config": "no argocd-cm is known", "tests": "no tests were found", "apps": "no Application was found"}

func (c *checker) lacks(field string) string {
	if c.isDiscovered() {
		return notFound[field]
	}
	return c.Project.File + " lists no " + field
}

// endDiscovery takes the error of reading the Applications. That there are none is no error, unless the user asked for them.
func (c *checker) endDiscovery(unread error) error {
	if !c.isDiscovered() {
		return unread
	}
	if errors.Is(unread, gitops.ErrNoApplications) {
		c.Explain(unread)
		c.Apps, unread = nil, nil
	}
	c.Notef(`to correct or add to what was found, write it to %s with "hookhealth init"`, project.FileName)
	return unread
}

// checkAll reads the Applications before it lints, since lint leaves out what they render. It fails only if it is interrupted.
func (c *checker) checkAll(o CheckOptions) (*report.Review, error) {
	r, repo, unread := c.Run, &gitops.Repository{}, error(nil)
	if r.Stderr = c; c.Apps != nil {
		if repo, unread = r.readApps(c.Stderr); errors.Is(unread, ErrInterrupted) {
			return nil, unread
		}
	}
	unread = c.endDiscovery(unread)
	c.mergeAndTest(o.TestOptions, c.step)
	var linted []finding.Finding
	c.step("lint", lintFailure, "", func(r Run) (err error) {
		judged := cmp.Or(repo, &gitops.Repository{})
		linted, err = r.lint(nil, unread != nil, lintScope{hasApps: len(judged.Applications) > 0, rendered: judged.Files, kinds: judged.Kinds})
		return err
	})
	if !c.skipsApps(unread) {
		repo.Findings = slices.DeleteFunc(repo.Findings, func(f finding.Finding) bool { return r.repeats(f, linted) })
		c.step("apps", "", "", func(r Run) error { return cmp.Or(report.Unrendered(r.Stdout, repo, r.Format), r.noteApps(repo)) })
		// The counts stand whether or not it fails.
		last := &c.steps[len(c.steps)-1]
		if last.Reason = report.Counts(repo); last.Verdict == report.Passed && repo.Count(gitops.Rendered) == 0 {
			last.Verdict = report.Skipped
		}
		linted = append(linted, repo.Findings...)
	}
	return &report.Review{Printed: linted}, nil
}

// skipsApps ends the step apps, unless they have been read.
func (c *checker) skipsApps(unread error) bool {
	if c.Apps == nil {
		c.skip("apps", c.lacks("apps"))
	} else if unread != nil {
		c.step("apps", "", "", func(Run) error { return unread })
	}
	return c.Apps == nil || unread != nil
}

// step runs a command. Failure says what its findings mean, and diffs names the file whose diff it prints, if any.
func (c *checker) step(name, failure, diffs string, command func(Run) error) {
	var diff strings.Builder
	r := c.Run
	r.Stderr = c
	c.notes.Reset()
	if diffs != "" && r.Format == report.GitHub {
		r.Stdout = io.MultiWriter(r.Stdout, &diff)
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
