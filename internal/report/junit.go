package report

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// add files a case under its check. An empty failure is a pass.
func (s *junitSuites) add(check health.GroupKind, name, file, failure string) {
	i := slices.IndexFunc(s.Suites, func(suite junitSuite) bool { return suite.Name == string(check) })
	if i < 0 {
		i, s.Suites = len(s.Suites), append(s.Suites, junitSuite{Name: string(check)})
	}
	suite, c := &s.Suites[i], junitCase{Name: name, Class: string(check), File: file}
	s.Tests++
	suite.Tests++
	if failure != "" {
		c.Failure = &junitFailure{Message: strings.Join(strings.Fields(failure), " "), Text: failure}
		s.Failures++
		suite.Failures++
	}
	suite.Cases = append(suite.Cases, c)
}

// junit holds a failure for everything that fails the run.
func (p *page) junit(t Tests) error {
	var suites junitSuites
	for _, c := range t.Cases {
		failure := c.Failure()
		if failure != "" {
			failure = fmt.Sprintf("%s\n%s", c.Test, failure)
		}
		suites.add(c.Check, c.Input, c.Test.File, failure)
	}
	for _, c := range t.Crashes {
		if c.Realistic {
			suites.add(c.Check, reproduction(c), c.Script.File, fmt.Sprintf("%s: %s", c.Script, c.Error))
		}
	}
	for _, c := range t.Coverage {
		if t.IsUnder(c) {
			suites.add(c.Check, "coverage", c.Script.File, t.describe(c))
		}
	}
	out, err := xml.MarshalIndent(suites, "", "  ")
	p.WriteString(xml.Header + string(out) + "\n")
	return err
}
