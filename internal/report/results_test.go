package report_test

import (
	"strings"
	"time"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/testcases"
)

// unruly has something that is special to each format, and to a terminal.
const unruly = "é, 100%s <b>&\"]]>\x1b[2J ##[error]forged\r\n::error::forged"

var someFindings = []finding.Finding{
	{
		Rule: "core-group", Severity: finding.Error, File: "cm.yaml", Line: 5, Column: 3,
		Object: "ConfigMap/argocd/argocd-cm", Message: "health.core_Service never runs", Fix: "rename the key",
		Source: "  resource.customizations.health.core_Service: |",
	},
	{
		Rule: "no-column", Severity: finding.Warning, File: "job.yaml", Line: 120,
		Message: "the caret goes to the start", Fix: "none", Source: "\tkind: Job",
	},
	{
		Rule: "long-line", Severity: finding.Note, File: "all.json", Line: 1, Column: 301,
		Message: "only the part around HERE is shown", Fix: "none",
		Source: strings.Repeat("a", 300) + "HERE" + strings.Repeat("z", 300),
	},
	{
		Rule: "no-file", Severity: finding.Warning, Object: "Job/shop/migrate",
		Message: "the object is in a cluster", Fix: "delete it",
	},
}

var unrulyFinding = finding.Finding{
	Rule: "a-rule", Severity: finding.Error, File: unruly, Line: 1, Column: 2,
	Object: unruly, Message: unruly, Fix: unruly, Source: unruly,
}

var (
	healthy  = health.Result{Status: health.Healthy}
	degraded = health.Result{Status: health.Degraded, Message: "Out of quota"}
	crashed  = health.Result{Status: health.Unknown, Message: "<string>:2: boom"}
)

func inTest(line int) testcases.Position {
	return testcases.Position{File: "health_test.yaml", Line: line}
}

func inScript(line int) testcases.Position {
	return testcases.Position{File: "health.lua", Line: line}
}

var passingCase = testcases.Case{
	Check: "a.com/Queue", Input: "ready.yaml", OK: true, Test: inTest(2), Want: healthy, Got: healthy, Took: 1250 * time.Millisecond,
}

var passingRun = report.Tests{Report: &testcases.Report{
	Passed: 1, Cases: []testcases.Case{passingCase}, Crashes: []testcases.Crash{},
}}

var failingRun = report.Tests{MinCover: 70, Mutated: true, Report: &testcases.Report{
	Passed: 2,
	Failed: 3,
	Cases: []testcases.Case{
		passingCase,
		{Check: "Pod", Input: "gone.yaml", Test: inTest(4), Want: healthy, Error: "gone.yaml: no such file"},
		{Check: "a.com/Queue", Input: "full.yaml", OK: true, Updated: true, Test: inTest(6), Want: healthy, Got: degraded},
		{
			Check: "a.com/Queue", Input: "wrong.yaml", Test: inTest(8), Want: healthy, Got: degraded,
			Script: inScript(7), Hint: "a likely cause", Printed: "one\ntwo\n",
		},
		{Check: "a.com/Queue", Input: "new.yaml", Test: inTest(10), Want: healthy, Got: crashed, Script: inScript(2), Error: "boom"},
	},
	Crashes: []testcases.Crash{
		{Check: "a.com/Queue", Input: "ready.yaml", Mutation: "remove status", Error: "no status", Script: inScript(1), Realistic: true},
		{Check: "a.com/Queue", Input: "ready.yaml", Mutation: "remove metadata", Error: "no metadata", Script: inScript(3)},
		{Check: "a.com/Queue", Input: "ready.yaml", Mutation: "remove spec", Error: "no spec", Script: inScript(4)},
	},
	Coverage: []testcases.Coverage{
		{Check: "Role", Percent: 100, Missed: []int{}},
		{Check: "a.com/Queue", Script: inScript(0), Percent: 200.0 / 3, Missed: []int{3, 7, 8, 9, 12, 13}},
		{Check: "batch/Job", Percent: 99.99, Missed: []int{40}},
		{
			Check: "b.com/Topic", Script: testcases.Position{File: "topic.yaml", Line: 4},
			Percent: 50, Missed: []int{4, 9}, Rules: 4,
			MissedRules: []testcases.Rule{{Number: 1, Line: 4, When: "status.a &&\n  status.b\n"}, {Number: 4, Line: 9}},
		},
	},
}}

var unrulyRun = report.Tests{MinCover: 70, Mutated: true, Report: &testcases.Report{
	Failed: 1,
	Cases: []testcases.Case{{
		Check: unruly, Input: unruly, Test: testcases.Position{File: unruly, Line: 2}, Script: inScript(1),
		Want: healthy, Got: health.Result{Status: health.Degraded, Message: unruly}, Printed: unruly,
	}},
	Crashes: []testcases.Crash{
		{Check: unruly, Input: unruly, Mutation: "remove status", Error: unruly, Script: inScript(1), Realistic: true},
	},
	Coverage: []testcases.Coverage{
		{Check: unruly, Script: testcases.Position{File: unruly}, Missed: []int{1}},
		{
			Check: unruly, Script: testcases.Position{File: unruly, Line: 1}, Missed: []int{1}, Rules: 1,
			MissedRules: []testcases.Rule{{Number: 1, Line: 1, Description: unruly}},
		},
	},
}}

const queueKey = "resource.customizations.health.a.com_Queue"

var effects = argocd.Effects{SyncHook: argocd.Fails, SyncWave: argocd.Waits, DeleteHook: argocd.Done}

var someEvaluations = []eval.Evaluation{
	{Kind: "Queue", Namespace: "shop", Name: "full", Result: degraded, Source: queueKey, Effects: effects},
	{Kind: "Queue", Name: "new", Result: crashed, Source: queueKey, Effects: effects, Error: "cm.yaml:7:5: boom"},
	{Kind: "Queue", Name: "silent", Source: queueKey, Effects: effects, Note: "the script gave no status"},
	{Kind: "Pod", Name: "web", Effects: effects, Note: "no script applies to Pod"},
}

var unrulyEvaluations = []eval.Evaluation{
	{Kind: "Queue", Name: unruly, Result: health.Result{Status: health.Healthy, Message: unruly}, Source: unruly, Effects: effects},
	{Kind: "Queue", Name: "new", Result: crashed, Source: queueKey, Effects: effects, Error: unruly, Note: unruly},
	{
		Kind: "Queue", Name: "explained", Result: healthy, Source: queueKey, Effects: effects,
		Rule:    &eval.Rule{Number: 2, File: unruly, Line: 5, Description: unruly},
		Skipped: []eval.Rule{{Number: 1, When: unruly, Result: eval.Errored, Error: unruly, Field: unruly}},
	},
}
