package appset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// params fill in one Application. Under fasttemplate they are flat, and only strings count.
type params = map[string]any

// A generator stays unstructured until it runs, since a matrix fills in its second one first.
type generator map[string]any

// kinds are all of Argo CD's. Any other key is dropped by the API server.
var kinds = []string{"list", "clusters", "git", "scmProvider", "clusterDecisionResource", "pullRequest", "matrix", "merge", "plugin", "oci"}

// kind returns the key that holds the generator's settings.
func (g generator) kind() (string, error) {
	has := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return g[kind] == nil })
	switch len(has) {
	case 0:
		return "", fmt.Errorf("a generator must have one of %s", strings.Join(kinds, ", "))
	case 1:
		return has[0], nil
	}
	return "", source.Unknownf("one generator has both %s and %s", has[0], has[1])
}

func (g generator) template() map[string]any {
	kind, _ := g.kind() // Without one, there are no parameters to need a template.
	return kube.Fields(g).At(kind, "template")
}

// generate runs a generator, which is filled in from outer if that is not empty. A top-level one has depth 0.
func (s set) generate(g generator, outer params, depth int) (all []params, err error) {
	kind, err := g.kind()
	if err != nil {
		return nil, err
	}
	settings := kube.Fields(g).At(kind)
	if len(outer) > 0 {
		if settings, err = s.interpolate(settings, outer); err != nil {
			return nil, inField(kind, err)
		}
	}
	switch kind {
	case "list":
		all, err = with(settings, s.list)
	case "clusters":
		all, err = with(settings, s.clusters)
	case "git":
		all, err = with(settings, s.git)
	case "matrix":
		all, err = with(settings, func(c combination) ([]params, error) { return s.matrix(c, depth+1) })
	case "merge":
		all, err = with(settings, func(c combination) ([]params, error) { return s.merge(c, depth+1) })
	default:
		err = source.Unknownf("the %s generator asks a service", kind)
	}
	if len(all) > maxApplications {
		return nil, source.Unknownf("a generator gives more than the limit of %d Applications", maxApplications)
	}
	if err != nil || depth > 1 && !s.ApplyNestedSelectors && !s.Version.Has(argocd.NestedSelectors) {
		return all, err
	}
	return with(g["selector"], func(selector metav1.LabelSelector) ([]params, error) {
		return slices.DeleteFunc(all, func(p params) bool { return !matches(selector, flatten(p)) }), check(selector)
	})
}

// with decodes some settings for the function that takes them.
func with[T any](settings any, run func(T) ([]params, error)) ([]params, error) {
	var decoded T
	if err := kube.Convert(settings, &decoded); err != nil {
		return nil, err
	}
	return run(decoded)
}

// interpolate fills in the settings of a matrix's second generator, and of those in it. Values may
// name their generator's own parameters, and so one that cannot be filled in yet is left for later.
func (s set) interpolate(settings kube.Fields, outer params) (kube.Fields, error) {
	rest := maps.Clone(settings)
	delete(rest, "values")
	delete(rest, "generators")
	all, err := s.templates.fillAll(map[string]any(rest), outer)
	if err != nil {
		return nil, err
	}
	filled, values := all.(map[string]any), map[string]any{}
	for key := range settings.At("values") {
		written := settings.Text("values", key)
		if values[key], err = s.strict.fill(written, outer); err != nil && !lacksKey.MatchString(err.Error()) {
			return nil, inField("values."+key, err)
		} else if err != nil {
			values[key] = written
		}
	}
	var children []any
	for _, child := range settings.List("generators") {
		filledChild := map[string]any{}
		for key := range child {
			if filledChild[key], err = s.interpolate(child.At(key), outer); err != nil {
				return nil, inField(key, err)
			}
		}
		children = append(children, filledChild)
	}
	filled["values"], filled["generators"] = values, children
	return filled, nil
}

var lacksKey = regexp.MustCompile(`map has no entry for key|can't evaluate field`)

// addValues fills in a generator's values from its other parameters, and adds them to those.
func (s set) addValues(p params, values map[string]string) (err error) {
	filled := map[string]string{}
	for key, value := range values {
		if filled[key], err = s.templates.fill(value, p); err != nil {
			return err
		}
	}
	if len(filled) > 0 {
		s.put(p, params{"values": filled})
	}
	return nil
}

// put adds some nested parameters, in the form that the set's templates read.
func (s set) put(p, nested params) {
	if s.GoTemplate {
		maps.Copy(p, nested)
		return
	}
	for key, value := range flatten(nested) {
		p[key] = value
	}
}

// flatten joins the keys and indexes that lead to each value with dots.
func flatten(p params) map[string]string {
	flat := map[string]string{}
	var add func(key string, value any)
	add = func(key string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				add(key+"."+name, field)
			}
		case map[string]string:
			for name, field := range value {
				add(key+"."+name, field)
			}
		case []any:
			for i, item := range value {
				add(key+"."+strconv.Itoa(i), item)
			}
		default:
			flat[key] = fmt.Sprint(value)
		}
	}
	for key, value := range p {
		add(key, value)
	}
	return flat
}

// matches is Kubernetes' own test, which cannot be used since it refuses values such as URLs.
func matches(selector metav1.LabelSelector, labels map[string]string) bool {
	for key, want := range selector.MatchLabels {
		if value, has := labels[key]; !has || value != want {
			return false
		}
	}
	return !slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool {
		value, has := labels[e.Key]
		isListed := has && slices.Contains(e.Values, value)
		return !map[metav1.LabelSelectorOperator]bool{
			metav1.LabelSelectorOpIn: isListed, metav1.LabelSelectorOpNotIn: !isListed,
			metav1.LabelSelectorOpExists: has, metav1.LabelSelectorOpDoesNotExist: !has,
		}[e.Operator]
	})
}

func check(selector metav1.LabelSelector) error {
	for _, e := range selector.MatchExpressions {
		if !slices.Contains([]string{"In", "NotIn", "Exists", "DoesNotExist"}, string(e.Operator)) {
			return fmt.Errorf("a selector has the operator %q; the choices are In, NotIn, Exists and DoesNotExist", e.Operator)
		}
	}
	return nil
}

type listSettings struct {
	Elements     []json.RawMessage `json:"elements"`
	ElementsYaml string            `json:"elementsYaml"`
}

func (s set) list(settings listSettings) (all []params, err error) {
	for _, encoded := range settings.Elements {
		// A template gets each number as a float, as it does in Argo CD.
		var element params
		if err := json.Unmarshal(encoded, &element); err != nil {
			return nil, errors.New("an element of a list generator is not a map")
		}
		if !s.GoTemplate {
			if element, err = flatElement(element); err != nil {
				return nil, err
			}
		}
		all = append(all, element)
	}
	var more []params
	if err := yamlfile.Unmarshal(settings.ElementsYaml, &more); err != nil {
		return nil, fmt.Errorf("elementsYaml: %s", yamlfile.WithoutValues(err.Error()))
	}
	return append(all, more...), nil
}

func flatElement(element params) (params, error) {
	if values, isMap := element["values"].(map[string]any); isMap {
		for key, value := range values {
			element["values."+key] = value
		}
		delete(element, "values")
	}
	for _, key := range slices.Sorted(maps.Keys(element)) {
		if _, isText := element[key].(string); !isText || key == "values" {
			return nil, fmt.Errorf("%s in an element of a list generator must be a string, unless the set has goTemplate: true", key)
		}
	}
	return element, nil
}
