package yamlfile

import (
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// A Value is YAML to write: a [String], a [List] or a [Map].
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

func fitsLiteral(text string) bool {
	return !isSpace(text[0]) && !strings.HasSuffix(text, "\n\n") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsGraphic(r) })
}

func (s String) inline() string {
	if out, err := yaml.Marshal(string(s)); err == nil && string(out) == string(s)+"\n" {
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

func (l List) block() (string, []string) {
	if len(l) == 0 {
		return "[]", nil
	}
	var lines []string
	for _, item := range l {
		head, body := item.block()
		if head == "" {
			head, body = body[0], body[1:]
		}
		lines = append(append(lines, "- "+head), indent(body, 2)...)
	}
	return "", lines
}

func (l List) flow() string {
	items := make([]string, len(l))
	for i, item := range l {
		items[i] = item.flow()
	}
	return "[" + strings.Join(items, ", ") + "]"
}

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

func (m Map) flow() string {
	fields := make([]string, len(m))
	for i, field := range m {
		fields[i] = String(field.Key).flow() + ": " + field.Value.flow()
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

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
