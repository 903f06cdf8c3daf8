package appset

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"github.com/valyala/fasttemplate"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// templates fill in the strings of one set, in whichever of the two forms it uses.
type templates struct {
	isGo bool
	// root has the functions and the options.
	root  *template.Template
	depth int
	// parsed has each string so far, since every Application has the same ones.
	parsed map[string]*template.Template
}

const (
	// maxDepth is Argo CD's limit on tpl within tpl.
	maxDepth = 3
	// maxText is more than Kubernetes stores in one object.
	maxText = 2 << 20
)

func newTemplates(isGo bool, options []string) (*templates, error) {
	t := &templates{isGo: isGo, parsed: map[string]*template.Template{}}
	if !isGo {
		return t, nil
	}
	known := []string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}
	for _, option := range options {
		if !slices.Contains(known, option) {
			return nil, fmt.Errorf("goTemplateOptions has %q; the choices are %s", option, strings.Join(known, ", "))
		}
	}
	functions := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	maps.Copy(functions, template.FuncMap{
		"normalize": normalize, "slugify": slugify, "tpl": t.nested,
		"toYaml": toYAML, "fromYaml": fromYAML[map[string]any], "fromYamlArray": fromYAML[[]any],
	})
	t.root = template.New("").Funcs(functions).Option(options...)
	return t, nil
}

// fillAll returns a copy of an unstructured value with each string and key filled in, and without its null fields.
func (t *templates) fillAll(value any, p params) (_ any, err error) {
	switch value := value.(type) {
	case string:
		return t.fill(value, p)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			if items[i], err = t.fillAll(item, p); err != nil {
				return nil, err
			}
		}
		return items, nil
	case map[string]any:
		fields := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if value[key] == nil {
				continue
			}
			name, err := t.fill(key, p)
			if err != nil {
				return nil, err
			}
			if fields[name], err = t.fillAll(value[key], p); err != nil {
				return nil, inField(key, err)
			}
		}
		return fields, nil
	}
	return value, nil
}

// inField adds a step to the path that an error starts with.
func inField(key string, err error) error {
	if inner, hasPath := errors.AsType[fieldError](err); hasPath {
		return fieldError{key + "." + inner.path, inner.error}
	}
	return fieldError{key, err}
}

type fieldError struct {
	path string
	error
}

func (e fieldError) Error() string { return e.path + ": " + e.error.Error() }

var hasTag = regexp.MustCompile(`{{.*}}`)

func (t *templates) fill(text string, p params) (string, error) {
	switch {
	case t.isGo && strings.Contains(text, "{{"):
		return t.execute(text, p)
	case t.isGo || !hasTag.MatchString(text):
		return text, nil
	}
	parsed, err := fasttemplate.NewTemplate(text, "{{", "}}")
	if err != nil {
		return "", errors.New("a template has {{ without }}")
	}
	return parsed.ExecuteFuncString(func(w io.Writer, tag string) (int, error) {
		if value, isKnown := p[strings.TrimSpace(tag)].(string); isKnown && strings.TrimSpace(tag) != "" {
			return io.WriteString(w, value)
		}
		return io.WriteString(w, "{{"+tag+"}}")
	}), nil
}

func (t *templates) execute(text string, data any) (_ string, err error) {
	if t.parsed[text] == nil {
		// A clone keeps what one string defines from the others.
		if t.parsed[text], err = template.Must(t.root.Clone()).Parse(text); err != nil {
			return "", reword(err)
		}
	}
	var out boundedText
	err = t.parsed[text].Execute(&out, data)
	return out.String(), reword(err)
}

// noise is the name and the line of a template that has neither.
var noise = regexp.MustCompile(`^template: :[\d:]+ (executing "" )?`)

func reword(err error) error {
	if err == nil {
		return nil
	}
	said := noise.ReplaceAllString(err.Error(), "")
	if strings.HasSuffix(said, "not defined") {
		said += "; with goTemplate, a parameter is written {{ .name }}"
	}
	return errors.New(said)
}

func (t *templates) nested(text string, data any) (string, error) {
	if t.depth == maxDepth {
		return "", fmt.Errorf("tpl is nested more than %d deep", maxDepth)
	}
	t.depth++
	defer func() { t.depth-- }()
	return t.execute(text, data)
}

type boundedText struct{ strings.Builder }

func (b *boundedText) Write(data []byte) (int, error) {
	if b.Len()+len(data) > maxText {
		return 0, fmt.Errorf("a template gives more than the limit of %d bytes", maxText)
	}
	return b.Builder.Write(data)
}

var notInName = regexp.MustCompile(`[^-a-z0-9.]`)

// normalize makes a name that Kubernetes accepts.
func normalize(name string) string {
	name = notInName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

// slugSettings guards the library's, which are global.
var slugSettings sync.Mutex

// slugify takes a name, after an optional length and whether to cut only between words.
func slugify(args ...any) string {
	slugSettings.Lock()
	defer slugSettings.Unlock()
	// A template turns the panic of a wrong argument into its error.
	slug.MaxLength, slug.EnableSmartTruncate = 50, true
	if len(args) > 1 {
		slug.MaxLength = args[0].(int)
	}
	if len(args) > 2 {
		slug.EnableSmartTruncate = args[1].(bool)
	}
	return slug.Make(normalize(args[len(args)-1].(string)))
}

func toYAML(value any) (string, error) {
	text, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(text), "\n"), err
}

func fromYAML[T any](text string) (value T, err error) {
	err = yamlfile.Unmarshal(text, &value)
	return value, err
}
