// Package rulefile holds lint's rules about rule files, from which health scripts
// are compiled. Package script checks scripts that are written in Lua.
//
// Start with [Recognize], [Read] and [Check]. Each rule is in a file named
// rule_*.go.
package rulefile

import (
	"errors"
	"fmt"
	"path"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/override"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/script"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Rule files",
	Doc: "These are about [checks that are written as rules](../writing.md). A document counts as one only if it has no " +
		"`apiVersion` or `metadata`, and one of its rules gives a health status. To be sure that a file loads, give it to " +
		"`--rules`. Flux's `healthCheckExprs` are not checked.",
	Rules: []rule.Any{
		invalidCheckRule, deadCheckRule, booleanStatusRule, statusCaseRule, conditionsByNameRule, healthyByDefaultRule,
		overlappingChecksRule, shadowedCheckRule,
	},
}

// A Document is the facts about one check of a rule file.
type Document struct {
	rule.Context

	root   *yamlfile.Node
	faults []error
	// check is nil, and script is empty, if there are faults.
	check  *celrules.Check
	script string
}

// Read parses and compiles a document that [Recognize] has accepted.
func Read(ctx rule.Context, doc *yamlfile.Document, root *yamlfile.Node) *Document {
	d := &Document{Context: ctx, root: root}
	d.faults = celrules.Faults(d.compile(doc.Alone()))
	for _, err := range d.faults {
		// The parser saw the document alone, and counted its lines from 1.
		fault, ok := errors.AsType[*yamlfile.Error](err)
		if ok && fault.Pos.Line > 0 {
			fault.Pos.Line += doc.Pos().Line - 1
		}
	}
	return d
}

func (d *Document) compile(content []byte) error {
	checks, err := health.Parse(d.File, content)
	if err != nil || len(checks) == 0 {
		return err
	}
	d.script, err = generator.Compile(checks[0])
	if err != nil {
		return err
	}
	d.check, err = celrules.Parse(checks[0])
	return err
}

// about starts a message with the check that it is about, since JSON and annotations
// show no excerpt.
func (d *Document) about(message string) string {
	kind := d.root.Get("kind").Text()
	if kind == "" {
		return "in a check with no kind, " + message
	}
	return fmt.Sprintf("in the check for %s, %s", path.Join(d.root.Get("group").Text(), kind), message)
}

// Check runs the rules that need only one check.
func Check(d *Document) []finding.Finding {
	findings := rule.Check(Family, d)
	if d.check == nil {
		return findings
	}
	return append(findings, script.CheckCompiled(d.Summary().at, d.check.Source.GroupKind, d.script)...)
}

// A Summary is what the rules about several checks need to know of one.
type Summary struct {
	at     rule.Place
	kind   health.GroupKind
	script string
}

// Summary is empty for a check that does not compile.
func (d *Document) Summary() Summary {
	if d.check == nil {
		return Summary{}
	}
	// An ignore comment may be above the group or the kind, whichever has the wildcard.
	at := d.Under(d.root.Get("group").Pos()).At(d.root.Get("kind"))
	return Summary{at: at, kind: d.check.Source.GroupKind, script: d.script}
}

// Custom returns the check as package override sees it, unless it does not compile.
func (s Summary) Custom() (override.Custom, bool) {
	return override.Custom{At: s.at, Kind: s.kind, Script: s.script, InRuleFile: true}, s.kind != ""
}
