package yamlfile

import (
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// A Value is YAML to write: a [String], a [Bool], a [List] or a [Map].
type Value interface {
	// block renders the value after its key or dash: what stays on that line,
	// and the lines below, not yet indented.
	block() (head string, body []string)
	// flow renders the value as JSON, which is YAML too.
	flow() string
	decode() any
}

// A String is written plain, as a literal block or quoted: the first that
// holds it exactly.
type String string

// A Bool is written without quotes.
type Bool bool

// A List is a sequence.
type List []Value

// A Map is a mapping that keeps its order.
type Map []Field

// A Field is an entry of a [Map].
type Field struct {
	Key   string
	Value Value
}

// Strings makes a list of strings.
func Strings(items []string) List {
	list := make(List, len(items))
	for i, item := range items {
		list[i] = String(item)
	}
	return list
}

// Format renders a document.
func Format(v Value) string {
	head, body := v.block()
	if head != "" {
		return v.flow() + "\n"
	}
	return strings.Join(body, "\n") + "\n"
}

func (s String) block() (string, []string) {
	text := string(s)
	if strings.Contains(text, "\n") && fitsLiteral(text) {
		if lines, ok := strings.CutSuffix(text, "\n"); ok {
			return "|", strings.Split(lines, "\n")
		}
		return "|-", strings.Split(text, "\n")
	}
	return s.inline(), nil
}

// fitsLiteral reports whether a block headed "|" or "|-" holds text exactly.
func fitsLiteral(text string) bool {
	needsOtherHeader := isSpace(text[0]) || strings.HasSuffix(text, "\n\n")
	return !needsOtherHeader && !strings.ContainsFunc(text, needsEscape)
}

func needsEscape(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsGraphic(r) }

// inline renders the string on one line, plain if the library would write it so.
func (s String) inline() string {
	out, err := yaml.Marshal(string(s))
	if err == nil && string(out) == string(s)+"\n" {
		return string(s)
	}
	return s.flow()
}

func (s String) flow() string {
	var out strings.Builder
	for _, r := range string(s) {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r > 0xffff || unicode.IsGraphic(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return `"` + out.String() + `"`
}

func (s String) decode() any { return string(s) }

//nolint:unparam // Value sets the signature.
func (b Bool) block() (string, []string) { return b.flow(), nil }

func (b Bool) flow() string { return fmt.Sprint(bool(b)) }

func (b Bool) decode() any { return bool(b) }

func (l List) block() (string, []string) {
	if len(l) == 0 {
		return "[]", nil
	}
	var lines []string
	for _, item := range l {
		head, body := item.block()
		if head == "" {
			// A collection starts on the line of its dash.
			head, body = body[0], body[1:]
		}
		lines = append(lines, "- "+head)
		lines = append(lines, indent(body, 2)...)
	}
	return "", lines
}

func (l List) flow() string { return "[" + strings.Join(flowEntries(l), ", ") + "]" }

func (l List) decode() any {
	items := make([]any, len(l))
	for i, item := range l {
		items[i] = item.decode()
	}
	return items
}

func (m Map) block() (string, []string) {
	if len(m) == 0 {
		return "{}", nil
	}
	var lines []string
	for _, field := range m {
		head, body := field.Value.block()
		lines = append(lines, strings.TrimSuffix(String(field.Key).inline()+": "+head, " "))
		lines = append(lines, indent(body, 2)...)
	}
	return "", lines
}

func (m Map) flow() string { return "{" + strings.Join(flowEntries(m), ", ") + "}" }

func (m Map) decode() any {
	fields := make(map[string]any, len(m))
	for _, field := range m {
		fields[field.Key] = field.Value.decode()
	}
	return fields
}

func indent(lines []string, width int) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			indented[i] = strings.Repeat(" ", width) + line
		}
	}
	return indented
}
