package compiler

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// printScript is the fourth pass.
func printScript(s *script) string {
	var lines []string
	for _, h := range s.helpers {
		lines = append(lines, strings.TrimSpace(h.source))
	}
	for i, r := range s.rules {
		comment := printComment(r.description)
		// A blank line sets off the helpers, and each rule that has a description.
		if len(lines) > 0 && (i == 0 || comment != nil) {
			lines = append(lines, "")
		}
		lines = append(lines, comment...)
		for _, l := range r.locals {
			lines = append(lines, render(printLocal(l)))
		}
		lines = append(lines, render(printRule(r)))
	}
	return strings.Join(lines, "\n") + "\n"
}

func printComment(description string) []string {
	var lines []string
	for paragraph := range strings.FieldsFuncSeq(description, isControl) {
		var words []doc
		for w := range strings.FieldsSeq(paragraph) {
			words = append(words, group(space, word(w)))
		}
		// Each line after the first gets its marker in place of the indent.
		wrapped := render(nest(len("-- "), word("--"), seq(words...)))
		lines = append(lines, strings.ReplaceAll(wrapped, "\n   ", "\n-- "))
	}
	return lines
}

// continuation is how far the rest of a long expression is indented.
const continuation = 4

func printLocal(l local) doc {
	assignment := seq(printInline(l.target), word(" = "), printExpression(l.value))
	if l.target.op == opName {
		return seq(word("local "), assignment)
	}
	return assignment
}

func printRule(r rule) doc {
	result := group(
		word("return {status = "+quote(string(r.status))+","),
		nest(2, space, word("message = "), printExpression(r.message), word("}")),
	)
	if r.when == nil {
		return result
	}
	condition := group(word("if "), printExpression(r.when), word(" then"))
	return group(condition, nest(2, space, result), space, word("end"))
}

// braces puts each item on a line of its own, if all do not fit on one.
func braces(items ...doc) doc {
	var parts []doc
	for i, item := range items {
		if i > 0 {
			parts = append(parts, word(","), space)
		}
		parts = append(parts, item)
	}
	return group(word("{"), nest(2, softBreak, seq(parts...)), softBreak, word("}"))
}

// Lua's precedences, from the loosest.
const (
	orLevel = iota
	andLevel
	comparisonLevel
	concatLevel
	sumLevel
	productLevel
	unaryLevel
	literalLevel
	prefixLevel // what can be indexed as it stands
)

var binaryLevels = map[string]int{
	"==": comparisonLevel, "~=": comparisonLevel,
	"<": comparisonLevel, "<=": comparisonLevel, ">": comparisonLevel, ">=": comparisonLevel,
	"..": concatLevel, "+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "%": productLevel,
}

func levelOf(n *node) int {
	switch {
	case n.op == opOr:
		return orLevel
	case n.op == opAnd:
		return andLevel
	case n.op == opBinary:
		return binaryLevels[n.text]
	case n.op == opUnary || (n.op == opNumber && n.number < 0):
		return unaryLevel
	case n.isLiteral() || n.op == opList || n.op == opMap || n.op == opFunction:
		return literalLevel
	}
	return prefixLevel
}

// printOperand adds brackets unless the node binds at least as tightly as level.
func printOperand(n *node, level int) doc {
	if levelOf(n) >= level {
		return printInline(n)
	}
	return group(word("("), nest(2, printInline(n)), word(")"))
}

// printExpression is for a whole condition, definition or message.
func printExpression(n *node) doc {
	if n.op == opCall || n.op == opList || n.op == opMap {
		// These indent their own parts.
		return printInline(n)
	}
	return nest(continuation, printInline(n))
}

func printInline(n *node) doc {
	switch n.op {
	case opNil:
		return word("nil")
	case opTrue:
		return word("true")
	case opFalse:
		return word("false")
	case opNumber:
		return word(formatNumber(n.number))
	case opString:
		return word(quote(n.text))
	case opHelper:
		return word(n.helper.name)
	case opFunction:
		return printFunction(n)
	case opList, opMap:
		return printTable(n)
	case opIndex:
		return seq(printOperand(n.args[0], prefixLevel), printKey(n.args[1], "."))
	case opCall:
		return printCall(n)
	case opUnary:
		return printUnary(n)
	case opBinary:
		return printBinary(n)
	case opAnd, opOr:
		return printChain(n)
	default:
		return word(n.text)
	}
}

func printUnary(n *node) doc {
	if n.text == "not" {
		return seq(word("not "), printOperand(n.args[0], unaryLevel))
	}
	// Two minus signs in a row would start a comment.
	return seq(word(n.text), printOperand(n.args[0], literalLevel))
}

func printBinary(n *node) doc {
	left, right := levelOf(n), levelOf(n)+1
	switch levelOf(n) {
	case comparisonLevel:
		left++
	case concatLevel:
		// The order in which strings are joined makes no difference.
		right--
		// Each part of one chain takes a register, and brackets start a new chain.
		if chainLength(n)%maxChain == 0 {
			left++
		}
	}
	return seq(printOperand(n.args[0], left), group(space, word(n.text+" "), printOperand(n.args[1], right)))
}

const maxChain = 32

// chainLength counts the operators in a .. b .. c.
func chainLength(n *node) int {
	if !n.is(opBinary, "..") {
		return 0
	}
	return 1 + chainLength(n.args[0])
}

// printChain fills each line with as many terms as fit.
func printChain(n *node) doc {
	symbol := "and "
	if n.op == opOr {
		symbol = "or "
	}
	var parts []doc
	for i, term := range n.args {
		level := levelOf(n)
		// Brackets make a condition easier to read, but "test and a or b" is an idiom.
		if term.op == opAnd && !term.args[len(term.args)-1].isValue() {
			level = comparisonLevel
		}
		printed := printOperand(term, level)
		if i > 0 {
			printed = group(space, word(symbol), printed)
		}
		parts = append(parts, printed)
	}
	return seq(parts...)
}

// isValue reports whether a node is plainly no condition.
func (n *node) isValue() bool {
	return n.op == opIndex || n.calls() == textHelper || (n.isTruthy() && n.op != opName)
}

func printCall(n *node) doc {
	parts := []doc{printInline(n.args[0]), word("(")}
	for i, arg := range n.args[1:] {
		printed := printExpression(arg)
		switch {
		case arg.op == opFunction:
			// Its body starts a line of its own if need be, so it stays beside the list.
			parts = append(parts, word(","), nest(continuation, group(space)), printFunction(arg))
		case i > 0:
			parts = append(parts, word(","), nest(continuation, group(space, printed)))
		default:
			parts = append(parts, nest(continuation, group(softBreak)), printed)
		}
	}
	return group(append(parts, word(")"))...)
}

func printFunction(n *node) doc {
	body := []doc{space}
	for _, l := range n.locals {
		body = append(body, printLocal(l), newline)
	}
	body = append(body, word("return "), printExpression(n.args[0]))
	return group(word("function("+n.text+")"), nest(2, body...), space, word("end"))
}

func printTable(n *node) doc {
	var items []doc
	if n.op == opList {
		for _, item := range n.args {
			items = append(items, printExpression(item))
		}
		return braces(items...)
	}
	for pair := range slices.Chunk(n.args, 2) {
		items = append(items, seq(printKey(pair[0], ""), word(" = "), printExpression(pair[1])))
	}
	return braces(items...)
}

// printKey writes a key as a name after a prefix if it can, or else in brackets.
func printKey(key *node, prefix string) doc {
	if key.op == opString && isIdentifier(key.text) {
		return seq(group(softBreak), word(prefix+key.text))
	}
	return seq(word("["), group(softBreak), printInline(key), word("]"))
}

func formatNumber(f float64) string {
	plain := strconv.FormatFloat(f, 'f', -1, 64)
	if len(plain) > 20 {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	return plain
}

// quote writes a string on one line, in characters that any YAML style holds.
func quote(s string) string {
	var out strings.Builder
	for _, r := range s {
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
	return `"` + out.String() + `"`
}

func isControl(r rune) bool { return !unicode.IsGraphic(r) }
