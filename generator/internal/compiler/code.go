package compiler

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// lineWidth is where an expression is broken into lines.
const lineWidth = 100

// A code is a Lua expression.
type code struct {
	text string
	// op and terms are set for a chain of "and", "or" or "..".
	op    string
	terms []string
}

var always, never = atom("true"), atom("false")

func atom(format string, args ...any) code { return code{text: fmt.Sprintf(format, args...)} }

func (c code) String() string { return c.text }

func (c code) equals(other code) bool { return c.text == other.text }

func and(operands ...code) code { return logical("and", always, never, operands) }

func or(operands ...code) code { return logical("or", never, always, operands) }

// logical joins operands, less those that are neutral or repeated.
func logical(op string, neutral, decisive code, operands []code) code {
	var kept []code
	for _, operand := range operands {
		if operand.equals(decisive) {
			return decisive
		}
		if !operand.equals(neutral) && !slices.ContainsFunc(kept, operand.equals) {
			kept = append(kept, operand)
		}
	}
	if len(kept) == 0 {
		return neutral
	}
	return chain(op, kept...)
}

func chain(op string, operands ...code) code {
	if len(operands) == 1 {
		return operands[0]
	}
	var terms []string
	for _, operand := range operands {
		parts := []string{operand.operand()}
		if operand.op == op {
			parts = operand.terms
		}
		for _, part := range parts {
			if op == ".." || !slices.Contains(terms, part) {
				terms = append(terms, part)
			}
		}
	}
	return join(op, terms)
}

func join(op string, terms []string) code {
	return code{text: strings.Join(terms, " "+op+" "), op: op, terms: terms}
}

// provided gives c where ok holds, and nil or false elsewhere.
func provided(ok, c code) code {
	if ok.equals(always) || ok.equals(c) {
		return c
	}
	if ok.equals(never) {
		return never
	}
	terms := []string{ok.operand()}
	if ok.op == "and" {
		terms = ok.terms
	}
	return join("and", append(slices.Clip(terms), c.operand()))
}

// choice gives a unless that is nil or false, as Lua's idiom "x and a or b".
func choice(a, b code) code {
	if a.equals(never) {
		return b
	}
	return join("or", []string{a.text, b.text})
}

// operand returns c as an operand of another operator.
func (c code) operand() string {
	if c.op == "and" || c.op == "or" {
		return "(" + c.text + ")"
	}
	return c.text
}

func compare(a code, op string, b code) code { return atom("%s %s %s", a.operand(), op, b.operand()) }

func not(c code) code {
	if identifier.MatchString(c.text) {
		return atom("not %s", c)
	}
	return atom("not (%s)", c)
}

// wrap breaks a long statement before an "and" or an "or", the outermost that
// it can, and indents the rest.
func wrap(text string, indent int) string {
	cut, cutRank, depth, inString := 0, math.MaxInt, 0, false
	for i := 0; i < len(text) && len(text) > lineWidth; i++ {
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case i > indent && (i <= lineWidth || cut == 0):
			for rank, op := range []string{" or ", " and "} {
				if rank += 2 * depth; rank <= cutRank && strings.HasPrefix(text[i:], op) {
					cut, cutRank = i, rank
				}
			}
		}
	}
	if cut == 0 {
		return text
	}
	return text[:cut] + "\n" + wrap(strings.Repeat(" ", indent-1)+text[cut:], indent)
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	keywords   = strings.Fields("and break do else elseif end false for function goto if in local nil not or repeat return then true until while")
)

func field(table code, name string) code {
	if identifier.MatchString(name) && !slices.Contains(keywords, name) {
		return atom("%s.%s", table, name)
	}
	return atom("%s[%s]", table, quote(name))
}

// quote writes a string on one line, in characters that any YAML style holds.
func quote(text string) code {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case isControl(r):
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&out, `\%03d`, b)
			}
		default:
			out.WriteRune(r)
		}
	}
	return atom(`"%s"`, out.String())
}

func isControl(r rune) bool { return !unicode.IsGraphic(r) }
