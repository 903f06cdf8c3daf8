// Package report writes results for people and for CI systems, one file for
// each format. Users' text stays text in all of them.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// A Format is a way to write results.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	JUnit  Format = "junit"
	GitHub Format = "github"
)

// A page gathers output, so that there is one write and one error.
type page struct{ bytes.Buffer }

// linef adds one line, whatever its arguments hold. A line break of the user's
// could otherwise pass for a result, or for a command to a CI runner.
func (p *page) linef(format string, args ...any) {
	for _, r := range fmt.Sprintf(format, args...) {
		if unicode.IsControl(r) && r != '\t' {
			p.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			p.WriteRune(r)
		}
	}
	p.WriteByte('\n')
}

func (p *page) json(value any, prefix string) error {
	encoder := json.NewEncoder(p)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	return encoder.Encode(value)
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
