package report

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/testcases"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out,omitempty"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	// Time is the sum of the cases' own, which run side by side.
	Time seconds `xml:"time,attr"`
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	n.Time += c.Time
	if c.Failure != nil {
		n.Failures++
	}
	if c.Error != nil {
		n.Errors++
	}
}

type seconds time.Duration

// MarshalText never writes an exponent, which Jenkins' schema forbids.
func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

type junitCase struct {
	Name  string `xml:"name,attr"`
	Class string `xml:"classname,attr"`
	File  string `xml:"file,attr,omitempty"`
	// Time is left out of a crash and of coverage, which have none of their own.
	Time seconds `xml:"time,attr,omitempty"`
	// A failure is a wrong answer, and an error is a script that crashed or could not run.
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func faultOf(text string) *junitFault {
	return &junitFault{Message: strings.Join(strings.Fields(text), " "), Text: text}
}

// add files a case under its check.
func (s *junitSuites) add(check health.GroupKind, c junitCase) {
	i := slices.IndexFunc(s.Suites, func(suite junitSuite) bool { return suite.Name == string(check) })
	if i < 0 {
		i = len(s.Suites)
		s.Suites = append(s.Suites, junitSuite{Name: string(check)})
	}
	suite := &s.Suites[i]
	c.Class = string(check)
	s.count(c)
	suite.count(c)
	suite.Cases = append(suite.Cases, c)
}

// junitNotes returns a suite with no cases, so that the notes change no count.
func junitNotes(notes []testcases.Note) junitSuite {
	var messages []string
	for _, note := range notes {
		messages = append(messages, note.Message)
	}
	return junitSuite{Name: "notes", Output: strings.Join(messages, "\n")}
}

// junitTests writes a failure or an error for everything that fails the run, so that a CI
// system which reads only this report agrees with the exit code.
func (p *page) junitTests(t Tests) {
	var suites junitSuites
	for _, c := range t.Cases {
		result := junitCase{Name: c.Name(), File: c.Test.File, Time: seconds(c.Took)}
		switch text := fmt.Sprintf("%s\n%s", c.Test, c.Failure()); {
		case c.OK:
		case c.Error != "":
			result.Error = faultOf(text)
		default:
			result.Failure = faultOf(text)
		}
		suites.add(c.Check, result)
	}
	for _, c := range t.Crashes {
		if c.Realistic {
			crash := faultOf(fmt.Sprintf("%s: %s", c.Script, c.Error))
			suites.add(c.Check, junitCase{Name: reproduction(c), File: c.Script.File, Error: crash})
		}
	}
	for _, c := range t.Coverage {
		if !t.isUnder(c) {
			continue
		}
		lines := []string{t.describe(c)}
		for _, rule := range c.MissedRules {
			lines = append(lines, missedRule(c, rule))
		}
		suites.add(c.Check, junitCase{Name: "coverage", File: c.Script.File, Failure: faultOf(strings.Join(lines, "\n"))})
	}
	if len(t.Notes) > 0 {
		suites.Suites = append(suites.Suites, junitNotes(t.Notes))
	}
	out, err := xml.MarshalIndent(suites, "", "  ")
	p.WriteString(xml.Header + string(out) + "\n")
	p.err = err
}
