package yamlfile

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// A jsonParser gives the nodes that YAML's parser would. It is several times as fast, and
// knows two escapes that YAML's refuses: "\/", and a pair of surrogates.
type jsonParser struct {
	doc    *Document
	tokens *jsontext.Decoder
	values int
	// spare holds unused nodes, since making them one at a time is most of a parse.
	spare []yaml.Node
	// line and column are the parser's, at offset.
	offset, line, column int
}

// parseJSON returns nil, and no error, for a text that is not one JSON object.
func (d *Document) parseJSON() (*yaml.Node, error) {
	if !strings.HasPrefix(strings.TrimSpace(d.text), "{") || !utf8.ValidString(d.text) {
		return nil, nil
	}
	tokens := jsontext.NewDecoder(strings.NewReader(d.text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p := jsonParser{doc: d, tokens: tokens, line: 1, column: 1}
	root := p.node()
	if p.values > MaxValues {
		return nil, d.Pos().tooMany("the document")
	}
	if _, err := tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, nil
	}
	return root, nil
}

// node returns nil after a syntax error, or past the limit.
func (p *jsonParser) node() *yaml.Node {
	token, err := p.tokens.ReadToken()
	if err != nil || p.values > MaxValues {
		return nil
	}
	p.skipToValue()
	if len(p.spare) == 0 {
		p.spare = make([]yaml.Node, 32)
	}
	n := &p.spare[0]
	p.spare = p.spare[1:]
	n.Kind, n.Value, n.Line, n.Column = yaml.ScalarNode, token.String(), p.line, p.column
	kind := token.Kind()
	p.advance(int(p.tokens.InputOffset()))
	switch kind {
	case '"':
		n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle
	case '{':
		n.Kind, n.Tag = yaml.MappingNode, "!!map"
		return p.fill(n, '}')
	case '[':
		n.Kind, n.Tag = yaml.SequenceNode, "!!seq"
		return p.fill(n, ']')
	default:
		n.Tag = n.ShortTag()
	}
	return n
}

func (p *jsonParser) fill(n *yaml.Node, end jsontext.Kind) *yaml.Node {
	n.Style, n.Value = yaml.FlowStyle, ""
	for p.tokens.PeekKind() != end {
		child := p.node()
		if child == nil {
			return nil
		}
		n.Content = append(n.Content, child)
		if n.Kind == yaml.SequenceNode || len(n.Content)%2 == 0 {
			p.values++
		}
	}
	if _, err := p.tokens.ReadToken(); err != nil {
		return nil
	}
	p.advance(int(p.tokens.InputOffset()))
	return n
}

func (p *jsonParser) skipToValue() {
	text, at := p.doc.text, p.offset
	for isSpace(text[at]) || text[at] == ',' || text[at] == ':' {
		at++
	}
	p.advance(at)
}

func (p *jsonParser) advance(to int) {
	for i, r := range p.doc.text[p.offset:to] {
		p.column++
		if (r < ' ' || r >= utf8.RuneSelf) && isBreak(r) && !strings.HasPrefix(p.doc.text[p.offset+i:], "\r\n") {
			p.line, p.column = p.line+1, 1
		}
	}
	p.offset = to
}
