package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/testcases"
)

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
	p.linef("::%s %stitle=%s::%s", level, properties.String(), githubProperty.Replace(title), githubMessage.Replace(message))
}

func (p *page) testAnnotations(t Tests) {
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
	}
	for _, c := range t.Crashes {
		p.annotation(level(c.Realistic), at(c.Script), string(c.Check), c.Error+"\n"+reproduction(c))
	}
	for _, c := range t.Coverage {
		if c.Percent < 100 {
			p.annotation(level(t.IsUnder(c)), at(c.Script), string(c.Check), t.describe(c))
		}
	}
	p.summary(t)
}
