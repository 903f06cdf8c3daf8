package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/testcases"
)

// These escape the characters that would end a part of a workflow command.
var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotation writes a GitHub Actions workflow command.
func (p *page) annotation(level string, at yamlfile.Pos, title, message string) {
	var properties strings.Builder
	if at.File != "" {
		fmt.Fprintf(&properties, "file=%s,", githubProperty.Replace(filepath.ToSlash(at.File)))
		if at.Line > 0 {
			fmt.Fprintf(&properties, "line=%d,", at.Line)
		}
		if at.Column > 0 {
			fmt.Fprintf(&properties, "col=%d,", at.Column)
		}
	}
	fmt.Fprintf(&properties, "title=%s", githubProperty.Replace(title))
	p.line(fmt.Sprintf("::%s %s::%s", level, properties.String(), githubMessage.Replace(message)))
}

var githubLevels = map[finding.Severity]string{
	finding.Error:   "error",
	finding.Warning: "warning",
	finding.Note:    "notice",
}

func (p *page) githubFindings(r finding.Report) {
	for _, f := range r.Findings {
		p.annotation(githubLevels[f.Severity], f.Pos(), f.Rule, f.Message+"\nfix: "+f.Fix)
	}
}

func (p *page) githubTests(t Tests) {
	at := func(p testcases.Position) yamlfile.Pos { return yamlfile.Pos{File: p.File, Line: p.Line} }
	level := func(fails bool) string {
		if fails {
			return "error"
		}
		return "notice"
	}
	for _, c := range t.Cases {
		if !c.OK {
			p.annotation("error", at(c.Test), string(c.Check), c.Input+"\n"+c.Failure())
		}
		for _, note := range passingNotes(c) {
			p.annotation("notice", at(c.Test), string(c.Check), c.Input+"\n"+note)
		}
	}
	for _, note := range t.Notes {
		p.annotation("notice", yamlfile.Pos{File: note.File}, "not tested", note.Message)
	}
	for _, c := range t.Crashes {
		p.annotation(level(c.Realistic), at(c.Script), string(c.Check), c.Error+"\n"+reproduction(c))
	}
	for _, r := range t.Reorderings {
		headline, example := describeReordering(r)
		p.annotation("notice", at(r.Script), string(r.Check), headline+"\n"+example)
	}
	for _, c := range t.Coverage {
		if c.Percent < 100 {
			p.annotation(level(t.isUnder(c)), at(c.Script), string(c.Check), t.describe(c))
		}
		for _, rule := range c.MissedRules {
			place := yamlfile.Pos{File: c.Script.File, Line: rule.Line}
			p.annotation(level(t.isUnder(c)), place, string(c.Check), notReached(rule))
		}
	}
	p.textSummary(t)
}
