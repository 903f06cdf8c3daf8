// Package report writes results for people and for CI systems.
//
// The results are [Findings], [Tests], [Evaluations], [Comparisons], [Plan], [Apps], [Change] and [Drift].
// Each has a file that chooses among the formats and writes it as text. The other formats have a file each.
// The format for GitHub is the text, followed by annotations, which a [Job] gathers from several results.
// In every format, text from a user's files is escaped, so that it cannot pass
// for a result, for markup or for a command to a CI runner.
package report

import (
	"bytes"
	"cmp"
	"encoding/json"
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
type page struct {
	bytes.Buffer
	aside
	// err is the first failure to encode a value.
	err error
}

// linef adds exactly one line, which is never a command to a CI runner. GitHub takes
// any line that starts with "::" for one, and a kind or a file's name can start a line.
func (p *page) linef(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `\::`, 1)
	}
	p.line(text)
}

func (p *page) line(text string) {
	p.WriteString(escape(text, "\t"))
	p.WriteByte('\n')
}

// escape spells out the control characters but those that are kept, since a line break in a user's text could
// otherwise start a false result or a CI command. It also breaks "##[", which starts one of GitHub's anywhere in a line.
func escape(text, kept string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && !strings.ContainsRune(kept, r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return strings.ReplaceAll(out.String(), "##[", `##\[`)
}

func (p *page) flush(w io.Writer) error {
	if later, keeps := w.(keeper); keeps {
		later.keep(p.aside)
	} else if p.annotations != nil {
		p.writeAnnotations(p.annotations)
	}
	if p.err == nil {
		_, p.err = p.WriteTo(w)
	}
	return p.err
}

// json adds a value and a line break. Each line but the first starts with prefix.
func (p *page) json(value any, prefix string) {
	encoder := json.NewEncoder(p)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	p.err = cmp.Or(p.err, encoder.Encode(value))
}

// jsonItem adds the item at index of an array that is written piece by piece. The
// array starts on a line that is indented by prefix.
func (p *page) jsonItem(value any, index int, prefix string) {
	if index == 0 {
		p.WriteString("[\n  " + prefix)
	} else {
		p.WriteString(",\n  " + prefix)
	}
	p.json(value, "  "+prefix)
	p.trimLineBreak()
}

// trimLineBreak takes back the line break after a value, so that a comma can follow.
func (p *page) trimLineBreak() { p.Truncate(p.Len() - 1) }

// jsonArrayEnd ends such an array, which has count items.
func (p *page) jsonArrayEnd(count int, prefix string) {
	if count == 0 {
		p.WriteString("[]")
	} else {
		p.WriteString("\n" + prefix + "]")
	}
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
