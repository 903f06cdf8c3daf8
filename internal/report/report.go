// Package report writes results for people and for CI systems.
//
// The results are [Findings], [Tests], [Evaluations], [Comparisons], [Plan], [Drift] and [Steps].
// Each has a file that chooses among the formats, and each format has a file that writes them.
// In every format, text from a user's files is escaped, so that it cannot pass
// for a result, for markup or for a command to a CI runner.
package report

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// A Format is a way to write results.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	JUnit    Format = "junit"
	GitHub   Format = "github"
	Markdown Format = "markdown"
	Mermaid  Format = "mermaid"
)

// A page gathers output, so that there is one write and one error.
type page struct{ bytes.Buffer }

// linef adds exactly one line, which is never a command to a CI runner. GitHub takes
// any line that starts with "::" for one, and a kind or a file's name can start a line.
func (p *page) linef(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `\::`, 1)
	}
	p.line(text)
}

// line escapes control characters, since a line break in a user's text could
// otherwise start a false result or a CI command.
func (p *page) line(text string) {
	for _, r := range text {
		if unicode.IsControl(r) && r != '\t' {
			p.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			p.WriteRune(r)
		}
	}
	p.WriteByte('\n')
}

func (p *page) flush(w io.Writer) error {
	_, err := p.WriteTo(w)
	return err
}
