package report

// A Step is one of the commands that check runs, and what came of it.
type Step struct {
	Name    string
	Verdict Verdict
	// Reason says why a step failed or was skipped.
	Reason string
	// Details is what a failed step printed about File, if it made no annotation of its own.
	Details, File string
}

// A Verdict is how a step ended.
type Verdict string

// The verdicts.
const (
	Passed  Verdict = "passed"
	Failed  Verdict = "failed"
	Skipped Verdict = "skipped"
)

func (p *page) textSteps(steps []Step) {
	for _, step := range steps {
		if step.Reason == "" {
			p.linef("%s %s", step.Name, step.Verdict)
		} else {
			p.linef("%s %s: %s", step.Name, step.Verdict, step.Reason)
		}
	}
}
