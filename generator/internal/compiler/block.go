package compiler

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A block is the script's top level, or the body of a loop.
type block struct {
	parent     *block
	statements []statement
	locals     map[string]code  // by the text of their definition
	loops      map[string]*loop // by what they range over; see loop.go
}

type statement interface{ render(indent string) string }

// A line is a finished statement.
type line string

func (l line) render(indent string) string {
	if l == "" {
		return "\n"
	}
	var out strings.Builder
	for text := range strings.SplitSeq(string(l), "\n") {
		if text = indent + text; !strings.HasPrefix(string(l), "--") {
			text = wrap(text, len(text)-len(strings.TrimLeft(text, " "))+4)
		}
		out.WriteString(text + "\n")
	}
	return out.String()
}

func newBlock(parent *block) *block {
	return &block{parent: parent, locals: map[string]code{}, loops: map[string]*loop{}}
}

func (b *block) add(text string) { b.statements = append(b.statements, line(text)) }

func (b *block) render(indent string) string {
	var text strings.Builder
	for _, s := range b.statements {
		text.WriteString(s.render(indent))
	}
	return text.String()
}

func (b *block) depth() int {
	if b.parent == nil {
		return 0
	}
	return 1 + b.parent.depth()
}

// local names an expression, once for as long as the name is in scope.
func (t translator) local(c code, hints ...string) code {
	if identifier.MatchString(c.text) {
		return c
	}
	for b := t.block; b != nil; b = b.parent {
		if name, ok := b.locals[c.text]; ok {
			return name
		}
	}
	name := t.fresh(hints...)
	t.block.locals[c.text] = name
	t.block.add(fmt.Sprintf("local %s = %s", name, c))
	return name
}

// reserved matches the names that generated code needs for itself.
var reserved = regexp.MustCompile(`^(obj|type|pairs|next|tostring|equal|less|_|(key|item)\d*)$`)

// fresh returns the first usable hint, or the last with a number.
func (c *compiler) fresh(hints ...string) code {
	base := "value"
	for i := 0; ; i++ {
		name := fmt.Sprint(base, i-len(hints)+2)
		if i < len(hints) {
			if name = hints[i]; !identifier.MatchString(name) || reserved.MatchString(name) {
				continue
			}
			base = name
		}
		if !c.names[name] && !slices.Contains(keywords, name) {
			c.names[name] = true
			return atom("%s", name)
		}
	}
}

func capitalized(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToUpper(name[:1]) + name[1:]
}
