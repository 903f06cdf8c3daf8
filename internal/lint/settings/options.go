package settings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An option is one as it is written.
type option struct {
	text string
	// at is its item of syncOptions, or its annotation.
	at *yamlfile.Node
	// in has the lists that this place is. It has none if Argo CD reads no option there.
	in argocd.OptionList
	// app is the Application or the template that it is in, or nil.
	app *yamlfile.Node
}

func syncOptionsOf(app *yamlfile.Node) *yamlfile.Node {
	return app.Get("spec", "syncPolicy", "syncOptions")
}

// options returns all that the object has.
func (o object) options() (all []option) {
	annotated := func(holder, app *yamlfile.Node, sync, compare argocd.OptionList) {
		for _, annotation := range annotationsOf(holder).Fields() {
			in := sync
			if annotation.Key() == argocd.CompareOptionsAnnotation {
				in = compare
			} else if annotation.Key() != argocd.SyncOptionsAnnotation {
				continue
			}
			for _, word := range argocd.Words(annotation.Text()) {
				all = append(all, option{word, annotation, in, app})
			}
		}
	}
	if o.isApplication() {
		// To its parent, it is an object like any other.
		annotated(o.Node, o.Node, argocd.ObjectOptions, argocd.ObjectCompareOptions|argocd.AppCompareOptions)
	} else {
		annotated(o.Node, nil, argocd.ObjectOptions, argocd.ObjectCompareOptions)
	}
	for _, app := range o.applications {
		if o.isSet() {
			annotated(app, app, 0, argocd.AppCompareOptions)
		}
		for _, item := range syncOptionsOf(app).Items() {
			if item.IsString() && item.Text() != "" {
				all = append(all, option{item.Text(), item, argocd.PolicyOptions, app})
			}
		}
	}
	spec := o.Node.Get("spec")
	for _, template := range []*yamlfile.Node{spec.Get("template"), spec.Get("jobTemplate"), spec.Get("jobTemplate", "spec", "template")} {
		// Other templates may give objects that Argo CD takes for its own, and then reads the options of.
		if template.Get("spec", "containers").Exists() || template.Get("spec", "template", "spec", "containers").Exists() {
			annotated(template, nil, 0, 0)
		}
	}
	return slices.DeleteFunc(all, func(written option) bool { return o.isUnfilled(written.at) })
}

var (
	equals    = regexp.MustCompile(`\s*[=:]\s*`)
	separator = regexp.MustCompile(`[\s,;"'\[\]]+`)
)

// splitOptions reads a text more kindly than Argo CD does.
func splitOptions(text string) []string {
	return strings.Fields(separator.ReplaceAllString(equals.ReplaceAllString(text, "="), " "))
}

func lookUp(text string) (argocd.Option, bool) {
	i := slices.IndexFunc(argocd.Options, func(o argocd.Option) bool { return o.Text == text })
	if i < 0 {
		return argocd.Option{}, false
	}
	return argocd.Options[i], true
}

// switchedOffBy returns the option whose default a text spells out.
func switchedOffBy(text string) (argocd.Option, bool) {
	i := slices.IndexFunc(argocd.Options, func(o argocd.Option) bool { return o.Default == text })
	if i < 0 {
		return argocd.Option{}, false
	}
	return argocd.Options[i], true
}

// meantOptions returns the option or the default that a text is a slip for, or else each value of the name that it has.
func meantOptions(text string) []string {
	var names []string
	values := map[string][]string{}
	for _, o := range argocd.Options {
		name, _, _ := strings.Cut(o.Text, "=")
		names, values[name] = append(names, name), append(values[name], o.Text)
	}
	name, value, _ := strings.Cut(strings.Join(splitOptions(text), ""), "=")
	meant, isNear := suggest.Closest(name, names)
	if !isNear {
		// A long name is often cut short, as in SkipDryRun.
		const enough = 10
		begins := func(known string) bool { return strings.HasPrefix(strings.ToLower(known), strings.ToLower(name)) }
		i := slices.IndexFunc(names, begins)
		if i < 0 || len(name) < enough {
			return nil
		}
		meant = names[i]
	}
	for _, o := range argocd.Options {
		for _, known := range []string{o.Text, o.Default} {
			knownValue, isOfName := strings.CutPrefix(known, meant+"=")
			if _, isNear := suggest.Closest(value, []string{knownValue}); isOfName && isNear {
				return []string{known}
			}
		}
	}
	// A value such as "no" may mean either, and the option can be the harmful one.
	if known, _ := lookUp(values[meant][0]); value != "" && known.Default != "" {
		return append(values[meant], known.Default)
	}
	return values[meant]
}
