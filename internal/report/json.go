package report

import "encoding/json"

// json adds a value and a line break. Each line but the first starts with prefix.
func (p *page) json(value any, prefix string) error {
	encoder := json.NewEncoder(p)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	return encoder.Encode(value)
}

// jsonItem adds the item at index of an array that is written piece by piece. The
// array starts on a line that is indented by prefix.
func (p *page) jsonItem(value any, index int, prefix string) error {
	if index == 0 {
		p.WriteString("[\n  " + prefix)
	} else {
		p.WriteString(",\n  " + prefix)
	}
	if err := p.json(value, "  "+prefix); err != nil {
		return err
	}
	p.trimLineBreak()
	return nil
}

// trimLineBreak takes back the line break after a value, so that a comma can follow.
func (p *page) trimLineBreak() { p.Truncate(p.Len() - 1) }

// jsonArrayEnd ends such an array, which has count items.
func (p *page) jsonArrayEnd(count int, prefix string) {
	if count == 0 {
		p.WriteString("[]")
	} else {
		p.WriteString("\n" + prefix + "]")
	}
}
