package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// parse sets the document's root, or says why it cannot.
func (d *Document) parse() error {
	if at := firstUnreadable(d.text); at >= 0 {
		problem := fmt.Sprintf("byte 0x%02x is not text", d.text[at])
		return d.pos(at).Fault(problem, "save the file as UTF-8, or as UTF-16 with a byte order mark")
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(maskJSONEscapes(d.text)))
	err := decoder.Decode(&document)
	if err == nil && d.host == nil {
		// The parser stops quietly where a document's root ends. Argo CD reads
		// strings that way, but in a file the rest would be lost.
		err = decoder.Decode(new(yaml.Node))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return d.syntaxError(err)
	}

	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	if len(document.Content) > 0 {
		root = document.Content[0]
	}
	if err := d.checkLimits(root); err != nil {
		return err
	}
	d.root = root
	if isJSONWithOwnEscapes(d.text) {
		d.unmask(root)
	}
	return nil
}

// firstUnreadable returns the offset of the first byte that YAML cannot hold, or -1.
func firstUnreadable(text string) int {
	for i, r := range text {
		isControl := r < ' ' && !isSpace(byte(r))
		isInvalid := r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd")
		if isControl || isInvalid {
			return i
		}
	}
	return -1
}

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)

// syntaxError places an error of the parser's, which has nothing but its text.
func (d *Document) syntaxError(err error) error {
	problem := err.Error()
	line := 1
	if match := yamlError.FindStringSubmatch(problem); match != nil {
		problem = match[2]
		if number, err := strconv.Atoi(match[1]); err == nil {
			line = number
		}
	}
	at := d.offset(line, 1)
	fix := d.likelyFix(at)
	// The parser gives no line for an unknown anchor, so look for its alias.
	if rest, ok := strings.CutPrefix(problem, "unknown anchor '"); ok {
		alias := "*" + strings.TrimSuffix(rest, "' referenced")
		at = max(0, strings.Index(d.text, alias))
		fix = "if the text that starts with * is no alias, put it in quotes"
	}
	pos := d.pos(at)
	pos.Column = 0
	return pos.Fault("invalid YAML: "+WithoutValues(problem), fix)
}

const (
	renderFirst = "if this is a template, render it first"
	fetchAgain  = "if the input was cut off, fetch it again"
)

const noBreakSpace = "there is a no-break space (U+00A0) here, where YAML needs a plain one"

var (
	jsonStart    = regexp.MustCompile(`^\{\s*"apiVersion"`)
	slashComment = regexp.MustCompile(`(?m)^\s*//`)
)

// likelyFix guesses the mistake behind a syntax error at an offset.
func (d *Document) likelyFix(at int) string {
	line := d.text[at:lineEnd(d.text, at)]
	// The parser often blames the line before or after the mistake.
	nearby := d.text[lineStart(d.text, max(at-1, 0)):lineEnd(d.text, nextLine(d.text, at))]
	isOpenJSON := jsonStart.MatchString(d.text) && !strings.HasSuffix(strings.TrimSpace(d.text), "}")
	switch {
	case isOpenJSON:
		return fetchAgain
	case strings.Contains(d.text, "{{"):
		return renderFirst
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence (```) from around the text"
	case strings.HasPrefix(d.text, "//"), slashComment.MatchString(nearby):
		return "neither YAML nor JSON has // comments, so remove them"
	case strings.Contains(line, ": !"):
		return "put a value that starts with ! in quotes"
	case strings.Contains(nearby, "\u00a0"):
		return noBreakSpace
	case strings.Contains(d.text, "\n\t"):
		return "indent with spaces, not tabs"
	}
	return "check the indentation and quoting from this line on"
}
