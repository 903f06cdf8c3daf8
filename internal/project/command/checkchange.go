package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/project/discover"
	"github.com/hookhealth/hookhealth/internal/report"
)

// A changeChecker runs the steps of check, and lets each fail only on what the base does not have.
type changeChecker struct {
	*checker
	sides
}

func (c *checker) checkChange(o CheckOptions) (*report.Review, error) {
	r := c.Run
	r.Stderr = c
	return r.withSides(o.ChangeOptions, c.Stderr, func(s sides) (*report.Review, error) { return changeChecker{c, s}.run(o), nil })
}

func (c changeChecker) run(o CheckOptions) *report.Review {
	review := &report.Review{Checks: c.checks}
	var unread error
	if c.Apps != nil {
		review.Change, unread = c.compare(o.ChangeOptions, "")
	}
	if review.Change != nil {
		c.noteRoots(review.Search)
	}
	unread = c.endDiscovery(unread)
	c.mergeAndTest(o.TestOptions, c.stepUnlessOld)
	if c.isDiscovered() {
		c.failLostSteps()
	}
	review.Printed = c.lint(cmp.Or(review.Change, &gitops.Change{}))
	if !c.skipsApps(unread) {
		review.Findings = slices.DeleteFunc(review.Findings, func(f finding.Finding) bool { return c.repeats(f, review.Printed) })
		c.step("apps", "the change adds errors or warnings, or alters what is not checked; see above", "",
			func(r Run) error { return r.noteChange(review.Change) })
		isChecked := func(app gitops.Changed) bool { return app.IsChecked }
		sawNothing := !slices.ContainsFunc(review.Applications, isChecked) && (review.IsUnread || len(review.Applications) > 0)
		if last := &c.steps[len(c.steps)-1]; last.Verdict == report.Passed && sawNothing {
			last.Verdict, last.Reason = report.Skipped, "nothing that the change touches could be checked; see above"
		}
	}
	return review
}

// failLostSteps keeps a change from passing because it hides what a step would have checked.
func (c changeChecker) failLostSteps() {
	earlier := discover.In(c.base.Checkout, discover.Given{})
	ran := map[string]bool{"merge": earlier.Merges(), "test": earlier.HasTests()}
	for i, step := range c.steps {
		if step.Verdict == report.Skipped && ran[step.Name] {
			c.steps[i].Verdict, c.worst = report.Failed, cmp.Or(c.worst, ErrFindings)
			c.steps[i].Reason = "it runs in the base, and the change keeps it from running; " +
				`if that is meant, commit the file that "hookhealth init" writes`
		}
	}
}

// stepUnlessOld holds a step's output back until it is known whether the change is to blame.
func (c changeChecker) stepUnlessOld(name, failure, diffs string, command func(Run) error) {
	isOld := false
	c.step(name, failure, diffs, func(r Run) error {
		var stdout report.Held
		var notes noteList
		held := r
		held.Stdout, held.Stderr = &stdout, &notes
		err := command(held)
		if isOld = errors.Is(err, ErrFindings) && isWithin(err, command(c.before)); isOld {
			return nil
		}
		unwritten := stdout.Release(r.Stdout)
		for _, note := range notes {
			_, _ = r.Stderr.Write(note) // There is nowhere left to say so.
		}
		return cmp.Or(unwritten, err)
	})
	if isOld {
		c.steps[len(c.steps)-1].Reason = "it fails as it does in the base; see why with: " + c.commandLine("check")
	}
}

// A noteList keeps each write apart, as [checker.Write] needs.
type noteList [][]byte

func (l *noteList) Write(note []byte) (int, error) {
	*l = append(*l, slices.Clone(note))
	return len(note), nil
}

// isWithin reports whether a command has failed on nothing but what it failed on earlier.
func isWithin(err, earlier error) bool {
	now, _ := errors.AsType[faults](err)
	then, _ := errors.AsType[faults](earlier)
	left := slices.Clone(then)
	for _, fault := range now {
		i := slices.Index(left, fault)
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return errors.Is(earlier, errNeedsAdvice) || len(now) > 0 && !errors.Is(err, errNeedsAdvice)
}

// lint reads, on both sides, the config, the rules and each folder that the change touches.
func (c changeChecker) lint(change *gitops.Change) (added []finding.Finding) {
	// Nobody has said that this is a repository for Argo CD, so with nothing to check, no change may pass.
	if c.isDiscovered() && c.Apps == nil && errors.Is(c.quiet().Lint(nil, false), errReported) {
		c.step("lint", lintFailure, "", func(r Run) error { return r.Lint(nil, false) })
		return nil
	}
	had, old := finding.Tally{}, 0
	scope := lintScope{hasApps: c.Apps != nil, isWanted: func(file string) bool { return c.changesArgoCD || c.base.IsTouched(file) }}

	scope.kinds, scope.isNew = change.BaseKinds, func(f finding.Finding) bool { had.Add(f); return false }
	for _, file := range change.Files {
		scope.rendered = append(scope.rendered, file, c.base.OnDisk(file))
	}
	_, _ = c.before.lint(nil, true, scope) // What the base cannot show counts as new.

	scope.kinds, scope.isNew = change.Kinds, func(f finding.Finding) bool {
		isOld := had.Take(f)
		if isOld {
			old++
		}
		return !isOld
	}
	c.step("lint", lintFailure, "", func(r Run) (err error) {
		added, err = r.lint(nil, true, scope)
		return err
	})
	if last := &c.steps[len(c.steps)-1]; last.Verdict == report.Passed && old > 0 {
		last.Reason = fmt.Sprintf("the base has %d of its findings too, which are not shown", old)
	}
	return added
}
