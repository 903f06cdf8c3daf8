package rule

import (
	"regexp"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A line can hold a whole Secret, so a place keeps only the field at fault. It keeps the
// value too only if that is known to be no secret.

var (
	// safeKey matches the keys of Argo CD's, Helm's and our own, and the fields that name an object.
	safeKey = regexp.MustCompile(`^(resource\.|(argocd\.argoproj\.io|helm\.sh|hookhealth\.io)/)|[a-z]Name$|^(` +
		`name|namespace|group|kind|type|ttlSecondsAfterFinished|jsonPointers|jqPathExpressions|managedFieldsManagers|` +
		`syncOptions|when|status|expression|messageExpression)$`)
	// leadingKey matches a key, and the header of a block if that is its value.
	leadingKey = regexp.MustCompile(`^("[^"]*":|[\w./*-]+:( |$))( *[|>][-+]?$)?`)
	// indentation matches what can stand before a field and give nothing away.
	indentation = regexp.MustCompile(`^[\s-]*([\w.]+: ["']?)?$`)
)

// maxLine leaves the excerpt out for a file that is one long line.
const maxLine = 2000

// mayShow reports whether a field's value, or an item of its list, is known to be no secret.
func mayShow(node *yamlfile.Node) bool {
	if list := node.Parent(); list != nil && list.IsList() {
		node = list
	}
	return safeKey.MatchString(node.Key())
}

// At returns the place of a node.
func (c Context) At(node *yamlfile.Node) Place { return c.Within(node, node.Pos()) }

// Within returns the place of a position in a node.
func (c Context) Within(node *yamlfile.Node, pos yamlfile.Pos) Place {
	if !mayShow(node) {
		return c.AtPos(pos)
	}
	start, lines := node.Pos(), node.Written()
	switch index := pos.Line - start.Line; {
	case index < 0 || index >= len(lines):
		return c.AtPos(pos)
	case index == 0:
		return c.place(pos, start.Column, lines[0])
	default:
		return c.place(pos, 1, lines[index])
	}
}

// AtLine returns the place of a line of a script, which starts at pos. Line 0 is the script as a whole.
func (c Context) AtLine(pos yamlfile.Pos, lines []string, number int) Place {
	if number < 1 || number > len(lines) {
		return c.AtPos(pos)
	}
	return c.place(pos, pos.Column, redact.Text(strings.TrimSpace(lines[number-1])))
}

// AtPos returns the place at a position, which shows no more than the key that starts there.
func (c Context) AtPos(pos yamlfile.Pos) Place {
	_, rest := c.cutLine(pos.Line, pos.Column)
	key := strings.TrimSpace(leadingKey.FindString(rest))
	if key != "" && key != strings.TrimSpace(rest) {
		key += " ..."
	}
	return c.place(pos, pos.Column, key)
}

// WholeLine returns a place that shows nothing of its line.
func (c Context) WholeLine(pos yamlfile.Pos) Place { return c.place(pos, 1, "") }

// place returns a place whose excerpt has only some text, from a column on.
func (c Context) place(pos yamlfile.Pos, column int, text string) Place {
	place := Place{Pos: pos, Object: c.object, ignored: c.ignoredAt(pos.Line)}
	before, rest := c.cutLine(pos.Line, column)
	if text == "" || rest == "" {
		return place
	}
	if !indentation.MatchString(before) {
		before = strings.Repeat(" ", column-1)
	}
	// Without the copy, the text could keep its whole document in memory.
	place.source = strings.Clone(before + text)
	return place
}

// cutLine cuts a line of the file at a column.
func (c Context) cutLine(number, column int) (before, rest string) {
	line := c.doc.Line(number)
	if len(line) > maxLine {
		return "", ""
	}
	characters := []rune(line)
	at := min(max(column-1, 0), len(characters))
	return string(characters[:at]), string(characters[at:])
}
