package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// parse sets the document's root, or says why it cannot.
func (d *Document) parse() error {
	root, err := d.parseJSON()
	if root == nil && err == nil {
		root, err = d.parseYAML()
	}
	if err != nil {
		return err
	}
	if _, err := (&measure{doc: d}).of(root, 0); err != nil {
		return err
	}
	d.root = root
	return nil
}

func (d *Document) parseYAML() (*yaml.Node, error) {
	if at := firstUnreadable(d.text); at >= 0 {
		problem := fmt.Sprintf("byte 0x%02x is not text", d.text[at])
		return nil, d.pos(at).Fault(problem, "save the file as UTF-8, or as UTF-16 with a byte order mark")
	}
	if len(d.text) > MaxValues && !mayBeConfigMap(d.text) && countMarks(d.text) > MaxValues {
		const problem = "the document has more than the limit of %d values, as counted by its punctuation"
		return nil, d.Pos().PastLimit("split it", problem, MaxValues)
	}
	// A mark at the end is that of the next document; see [Split].
	text := strings.TrimSuffix(d.text, byteOrderMark)
	// The parser would take it for the start of a key.
	if d.host == nil && strings.Contains(text, byteOrderMark) && strayMark.MatchString(text) {
		at := strayMark.FindStringIndex(text)[1] - len(byteOrderMark)
		return nil, d.pos(at).Fault("a byte order mark in the middle of the file", "remove it, or put a line of --- right before it")
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&document)
	if err == nil && d.host == nil {
		// The parser stops quietly where a document's root ends. Argo CD reads
		// strings that way, but in a file the rest would be lost.
		err = decoder.Decode(new(yaml.Node))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, d.syntaxError(err)
	}
	if len(document.Content) == 0 {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	}
	return document.Content[0], nil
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

var strayMark = regexp.MustCompile(`(^|[\r\n])` + byteOrderMark)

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
	if strings.HasPrefix(problem, "exceeded max depth") {
		return pos.tooDeep()
	}
	return pos.Fault("invalid YAML: "+WithoutValues(problem), fix)
}

const (
	renderFirst = "if this is a template, render it first"
	// FetchAgain is the fix for input that ends too soon.
	FetchAgain = "if the input was cut off, fetch it again"
)

const noBreakSpace = "there is a no-break space (U+00A0) here, where YAML needs a plain one"

var (
	jsonStart      = regexp.MustCompile(`^\{\s*"apiVersion"`)
	unquotedAction = regexp.MustCompile(`(?m)^[^"'#\n]*\{\{|"\{\{[^}\n\\"]*"[^}\n]*\}\}`)
	slashComment   = regexp.MustCompile(`(?m)^\s*//`)
)

// likelyFix guesses the mistake behind a syntax error at an offset.
func (d *Document) likelyFix(at int) string {
	line := d.text[at:lineEnd(d.text, at)]
	// The parser often blames the line before or after the mistake.
	nearby := d.text[lineStart(d.text, max(at-1, 0)):lineEnd(d.text, nextLine(d.text, at))]
	isOpenJSON := jsonStart.MatchString(d.text) && !strings.HasSuffix(strings.TrimSpace(d.text), "}")
	switch {
	case isOpenJSON:
		return FetchAgain
	case strings.Contains(line, "{{"), unquotedAction.MatchString(d.text):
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

// A Document is one document of a file, or the YAML inside a string.
type Document struct {
	file string
	line int   // where text starts in the file
	host *Node // the string that holds an embedded document
	gap  gap   // set in the later parts of a List
	text string
	root *yaml.Node // nil until the text is parsed

	// The rest is an index of the text, which lineStarts fills on first use.

	// lines holds the offset at which each of the parser's lines starts.
	lines []int
	// separators lists the lines that only the parser counts: those after a break,
	// such as U+2028, that editors do not show.
	separators []int
	// characters is nil if every character is one byte, so that a column is an offset.
	characters characterIndex
}

// Pos returns the place where the document starts.
func (d *Document) Pos() Pos { return d.pos(0) }

// Line returns a line of the file as it is written, or "" if it is not in this
// document.
func (d *Document) Line(number int) string {
	lines := d.lineStarts()
	// The parser can count more lines than an editor does, so number is no index.
	i := sort.Search(len(lines), func(i int) bool { return d.pos(lines[i]).Line >= number })
	if number < d.line || i == len(lines) {
		return ""
	}
	if i+1 == len(lines) {
		return d.text[lines[i]:]
	}
	return strings.TrimRightFunc(d.text[lines[i]:lines[i+1]], isBreak)
}

// Contains reports whether the document holds some text.
func (d *Document) Contains(text string) bool { return strings.Contains(d.text, text) }

// Alone returns a file that holds only this document, so its lines count from 1.
func (d *Document) Alone() []byte { return []byte(d.text) }

// Root parses the document. An empty one gives a null node.
func (d *Document) Root() (*Node, error) {
	if d.root == nil {
		if err := d.parse(); err != nil {
			return nil, err
		}
	}
	return d.rootNode(), nil
}

func (d *Document) rootNode() *Node { return &Node{doc: d, written: d.root} }
