package yamlfile

import (
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// JSON is YAML but for two escapes that the parser refuses: "\/", and a pair of
// surrogates. They are masked by others of the same length, which keeps every
// position, and the strings that held them are then read again as JSON.

var jsonEscape = regexp.MustCompile(`\\(?:u[dD][89a-fA-F][0-9a-fA-F]{2}|.)`)

func isJSONWithOwnEscapes(text string) bool {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return false
	}
	hasSlash := strings.Contains(text, `\/`)
	hasSurrogate := strings.Contains(text, `\ud`) || strings.Contains(text, `\uD`)
	return (hasSlash || hasSurrogate) && json.Valid([]byte(text))
}

func maskJSONEscapes(text string) string {
	if !isJSONWithOwnEscapes(text) {
		return text
	}
	return jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		switch {
		case escape == `\/`:
			return `\0`
		case len(escape) > 2:
			return `\u0000`
		}
		return escape
	})
}

func (d *Document) unmask(n *yaml.Node) {
	if strings.Contains(n.Value, "\x00") {
		// This cannot fail, because the whole document is valid JSON.
		_ = json.NewDecoder(strings.NewReader(d.text[d.start(n):])).Decode(&n.Value)
	}
	for _, child := range n.Content {
		d.unmask(child)
	}
}
