package lua

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// A habit is what another language writes and Lua does not.
type habit struct {
	// pattern finds it in a script that has a caret before the token at which the parser fails.
	pattern *regexp.Regexp
	// repair stands in for the match, to see whether the parser then gets further. Both it and
	// advice are templates.
	repair, advice string
}

const caret = "‸"

// habits are tried in order.
var habits = sync.OnceValue(func() []habit {
	h := func(pattern, repair, advice string) habit { return habit{regexp.MustCompile(pattern), repair, advice} }
	return []habit{
		h(`‸(!==?|is not\b)`, "~=", "write ~= in place of $1"),
		h(`<‸>`, "~=", "write ~= in place of <>"),
		h(`([=~])=‸=`, "==", "write $1= in place of $1=="),
		h(`‸is\b`, "==", "write == in place of is"),
		h(`‸&&`, " and ", "write the word and in place of &&"),
		h(`‸(\|\||\?\?)`, " or ", "write the word or in place of $1"),
		h(`‸!`, " not ", "write the word not and a space in place of !"),
		h(`‸\?\.`, ".", "write (a or {}).b in place of a?.b"),
		h(`‸\?(.*):`, " and $1 or ", "write (test) and a or b in place of test ? a : b, unless a can be nil or false"),
		h(`‸\+=`, "=", "write a = a + (b) in place of a += b, or a = a .. b to join strings"),
		h(`‸([-*/%]|\.\.)=`, "=", "write a = a $1 (b) in place of a $1= b"),
		h(`‸\+\+`, "= 1", "write a = a + 1 in place of a++"),
		h(`(\w+) *:‸=`, "$1 =", "write local $1 = in place of $1 :="),
		h(`\b(var|let|const) +‸`, "local ", "write the word local in place of $1"),
		h(`\b(def|func) +‸`, "function ", "write the word function in place of $1"),

		h(`(?m)(‸//|^[ \t]*/‸/).*`, "", "start a comment with -- in place of //"),
		h(`/‸/.*`, "", "start a comment with -- in place of //; to divide and round down, write (a - a % b) / b"),
		h(`(?m)(‸#|^[ \t]*# .*‸).*`, "", "start a comment with -- in place of #"),
		h(`(?s)(‸/|/‸)\*.*?\*/`, "", "write a comment between --[[ and ]] in place of /* and */"),

		h(`\b(elif|elsif|elseIf)\b`, "elseif", "write elseif in place of $1"),
		h(`\b(endif|endfor|fi|done)\b`, "end", "write the word end in place of $1"),
		h(`\bcontinue\b`, "do end", "Lua has no continue; put the rest of the loop's body under an if with the opposite condition"),
		h(`(?m)[{:][ \t\r]*$`, " then", "write if ... then ... else ... end, with no braces or colons"),
		h(`\belse *‸[{:]`, "else ", "write if ... then ... else ... end, with no braces or colons"),
		h(`(?m)(\b(?:for|while)\b.*)[{:][ \t\r]*$`, "$1 do", "write a loop's body between do and end, with no braces or colons"),
		h(`\) *‸[{:]`, ") ", "close a function with end, and write no braces or colon around its body"),

		h(`([{,]\s*)["'](\w+)["'] *‸[:=]`, "$1$2 =", "write the key as $2 = with no quotes or colon"),
		h(`\b(\w+): *([\w.]*\s*‸)`, "$1 = $2", "write $1 = in place of $1:"),
		h(`(\b(?:if|elseif|while|until|and|or)\b\s*[^{\n]*|=\s*\w+\.[\w.]+ *)‸=([^<>~])`, "$1==$2", "write == in place of = to compare"),
		h(`‸\[([^\]]*)\]`, "{$1}", "write a list between { and } in place of [ and ]"),
		h(`\.‸([a-z]+)`, `["$1"]`, `write ["$1"] in place of .$1, since that is a word of Lua`),
		h("‸[`“‘].*?[`”’]", `""`, `write a string between plain " quotes, and join values to it with ..`),
		h(`‸\x{a0}`, " ", "write a plain space in place of each no-break space"),

		// These take in the rest of the line, since a stray word passes for the start of a statement.
		// The line break ends a comment.
		h(`‸do\b(.*)`, "then $1", "write the word then in place of do"),
		h(`‸then\b(.*)`, "do $1", "write the word do in place of then"),
		h(`\s*‸(.*\s*\S?)`, " \nthen $1", "write then after the condition"),
		h(`\s*‸(.*\s*\S?)`, " \ndo $1", "write do before the loop's body"),
	}
})

// adviseOn returns how to mend a script that does not parse, and on which line. The advice is
// "" unless the fault is a known habit.
func adviseOn(source string) (advice string, line int) {
	tokens, at := parseUpToFault(source)
	if tokens == nil {
		return "", 0
	}
	marked := source[:at] + caret + source[at:]
	for _, h := range habits() {
		matches := h.pattern.FindAllStringSubmatchIndex(marked, -1)
		matches = slices.DeleteFunc(matches, func(match []int) bool { return match[0] > at+len(caret) })
		if len(matches) == 0 {
			continue
		}
		match := matches[len(matches)-1]
		expand := func(template string) string { return string(h.pattern.ExpandString(nil, template, marked, match)) }
		unmark := strings.NewReplacer(caret, "").Replace
		after := unmark(marked[match[1]:])
		repaired := unmark(marked[:match[0]]) + unmark(expand(h.repair)) + after

		// A match in a string or a comment gets the parser no further.
		rest, next := parseUpToFault(repaired)
		if left := len(repaired) - next; rest == nil || (left <= len(after) && left < len(source)-at) {
			return expand(h.advice), firstChangedLine(source, repaired)
		}
	}
	if line := unclosedElseIf(tokens); line > 0 {
		return "write elseif in place of each else if that has no end of its own", line
	}
	return "", 0
}

func firstChangedLine(a, b string) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + strings.Count(a[:same], "\n")
}

// parseUpToFault returns the tokens up to the one at which the parser fails, and the offset
// of that one. There are none if the script parses.
func parseUpToFault(source string) (tokens []ast.Token, offset int) {
	_, err := parse.Parse(strings.NewReader(source), chunkName)
	fault, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return nil, 0
	}
	scanner := parse.NewScanner(strings.NewReader(source), chunkName)
	for {
		token, err := scanner.Scan(&parse.Lexer{})
		tokens = append(tokens, token)
		if token.Pos.Line == parse.EOF {
			return tokens, len(source)
		}
		// The parser gives the place at which the token ends.
		order := cmp.Or(cmp.Compare(scanner.Pos.Line, fault.Pos.Line), cmp.Compare(scanner.Pos.Column, fault.Pos.Column))
		if err != nil || (order >= 0 && fault.Pos.Line != parse.EOF) {
			return tokens, min(startOfLine(source, token.Pos.Line)+token.Pos.Column-1, len(source))
		}
	}
}

// lineBreak matches what the scanner takes for one.
var lineBreak = regexp.MustCompile(`\r\n|\n\r|\r|\n`)

func startOfLine(source string, line int) int {
	breaks := lineBreak.FindAllStringIndex(source, line-1)
	if len(breaks) == 0 {
		return 0
	}
	return breaks[len(breaks)-1][1]
}

// unclosedElseIf returns the line of an "else if" that shares its end with the if before it, or 0.
// The parser fails far from there, so this goes by where the indentation closes the block.
func unclosedElseIf(tokens []ast.Token) int {
	// Each open block has the token that starts the line of its "else if", if it has one.
	var open []ast.Token
	var first ast.Token
	for i, token := range tokens {
		if token.Pos.Line != first.Pos.Line {
			first = token
		}
		if len(open) > 0 && token.Pos.Column < open[len(open)-1].Pos.Column {
			return open[len(open)-1].Pos.Line
		}
		switch token.Type {
		case parse.TIf, parse.TDo, parse.TFunction:
			if token.Type == parse.TIf && len(open) > 0 && tokens[i-1].Type == parse.TElse && tokens[i-1].Pos.Line == token.Pos.Line {
				open[len(open)-1] = first
			}
			open = append(open, ast.Token{})
		case parse.TEnd:
			open = open[:max(len(open)-1, 0)]
		}
	}
	return 0
}
