package lint_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	_ "github.com/hookhealth/hookhealth/internal/testutil/seeded"
)

func TestAdviceAboutAKeyLeadsToTheKeyThatWasMeant(t *testing.T) {
	// The first two are about the script, and the last about the key beside this one.
	options := lint.Options{Disabled: []string{"hides-builtin", "wildcard-hides-builtins", "stray-open-libs"}}
	failures := func(t *rapid.T, text string) []finding.Finding {
		return slices.DeleteFunc(run(t, options, text), func(f finding.Finding) bool { return f.Severity == finding.Note })
	}
	for name, form := range map[string]argocdcm.Form{
		"ConfigMap": argocdcm.ConfigMap, "Helm values": argocdcm.HelmValues, "operator": argocdcm.Operator,
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			w := drawWritten(t, form)
			before := w.file()
			findings := failures(t, before)
			if len(findings) == 0 {
				w.requireLoaded(t, before)
				return
			}
			advice := findings[0].Fix
			w.follow(t, advice)
			after := w.file()
			require.Empty(t, failures(t, after), "%s\nfix: %s\n\n%s", before, advice, after)
			w.requireLoaded(t, before+"\nfix: "+advice+"\n\n"+after)
		}))
	}
}

// A written is one customization, wherever and however a user wrote it.
type written struct {
	form  argocdcm.Form
	meant argocd.Key
	value string

	// key is that of argocd-cm. It holds the value itself, unless there is a kind.
	key string
	// kind is its key in a map of kinds, and field, if there is one, the key under that.
	kind, field string
	// item is set, and key is not, if it is in the operator's own fields.
	item  map[string]any
	isAll bool
}

const managers = "managedFieldsManagers: [a]\n"

var values = map[argocd.Field][]string{
	argocd.Health:                {`return {status = "Healthy"}`},
	argocd.UseOpenLibs:           {"true"},
	argocd.Actions:               {"definitions: []\n"},
	argocd.IgnoreDifferences:     {"jsonPointers: [/a]\n", managers},
	argocd.IgnoreResourceUpdates: {"jsonPointers: [/a]\n"},
	argocd.KnownTypeFields:       {"- {field: spec, type: core/v1/PodSpec}\n"},
}

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func drawWritten(t *rapid.T, form argocdcm.Form) *written {
	field := oneOf(t, "field", argocd.Fields()...)
	w := &written{form: form, value: oneOf(t, "value", values[field]...)}
	w.meant = argocd.Key{Field: field, GroupKind: oneOf[health.GroupKind](t, "kind",
		"Service", "apps/Deployment", "networking.k8s.io/Ingress", "example.com/Queue", "a-b.example.com/BigQueue",
		"example.com/*", "*.example.com/*", "*.example.com/Queue", "*/*")}
	group, kind := drawName(t, w.meant.GroupKind)
	join := func(joints ...string) string {
		if group == "" {
			return kind
		}
		joint := oneOf(t, "joint", joints...)
		return strings.ReplaceAll(group, "/", joint) + joint + kind
	}
	prefix := oneOf(t, "prefix", argocd.BlobKey, argocd.BlobKey, "resource.customization", "resources.customizations")
	word := oneOf(t, "type", string(field), string(field), strings.ToUpper(string(field[:1]))+string(field[1:]),
		string(field[:2]+field[3:]), field.BlobName())

	switch place := oneOf(t, "place", "key", "key", "type last", "no type", "blob", "misplaced blob", "map of values", "item", "item"); {
	case place == "item" && form == argocdcm.Operator && operatorList[field] != nil:
		w.item = map[string]any{"group": group, "kind": kind}
	case place == "blob" && w.meant.GroupKind.IsGlob():
		// With a dot it could be a wildcard for other groups.
		w.key, w.kind, w.field = argocd.BlobKey, join("/", "_"), field.BlobName()
	case place == "blob":
		w.key, w.kind, w.field = argocd.BlobKey, join("/", "_", "."), field.BlobName()
	case place == "misplaced blob" && field != argocd.KnownTypeFields && field != argocd.UseOpenLibs:
		w.key, w.kind, w.field = prefix+oneOf(t, "end", "."+word, "."+word+".", "."+word+".all"), string(w.meant.GroupKind), field.BlobName()
		w.requireSound(t)
	case place == "map of values":
		w.key, w.kind = prefix+"."+word, string(w.meant.GroupKind)
	case place == "type last":
		w.key = prefix + "." + join("_", "/") + "." + field.BlobName()
	case place == "no type" && field != argocd.IgnoreResourceUpdates:
		w.key = prefix + "." + join("_", "/")
	default:
		w.key = prefix + "." + word + "." + join("_", "_", "/", ".")
	}
	return w
}

// requireSound makes the entry one that the blob can have, so that only the key above it is wrong.
func (w *written) requireSound(t *rapid.T) {
	gk := w.meant.GroupKind
	if w.value == managers {
		w.value = values[argocd.IgnoreDifferences][0]
	}
	if gk.IsGlob() && w.meant.Field == argocd.Actions || gk == "*/*" && w.meant.Field == argocd.Health {
		t.Skip("the blob cannot have it either")
	}
}

// drawName returns a group and a kind, at most one of which is mistaken.
func drawName(t *rapid.T, gk health.GroupKind) (group, kind string) {
	group, kind = gk.Split()
	names := [][2]string{{group, kind}}
	switch {
	case gk == "*/*":
		names = append(names, [2]string{"", "all"}, [2]string{"", "All"}, [2]string{"", "ALL"})
	case group == "":
		names = append(names, [2]string{"core", kind}, [2]string{"v1", kind}, [2]string{"", "services"})
	case gk == "example.com/*":
		names = append(names, [2]string{group + "/v1", kind}, [2]string{"", group})
	case gk == "apps/Deployment":
		names = append(names, [2]string{"apps/v1", kind}, [2]string{"", kind}, [2]string{"Apps", kind}, [2]string{group, "deployments"})
	default:
		names = append(names, [2]string{group + "/v1beta1", kind})
	}
	name := oneOf(t, "name", names...)
	return name[0], name[1]
}

// operatorList has the path to the operator's list for a field, and then the key of an item's value.
var operatorList = map[argocd.Field][]string{
	argocd.Health:            {"resourceHealthChecks", "check"},
	argocd.Actions:           {"resourceActions", "action"},
	argocd.IgnoreDifferences: {"resourceIgnoreDifferences", "resourceIdentifiers", "customization"},
}

func toYAML(value any) string {
	text, err := yaml.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (w *written) decoded() (value any) {
	if err := yaml.Unmarshal([]byte(w.value), &value); err != nil {
		panic(err)
	}
	return value
}

func nest(value any, keys ...string) any {
	for _, key := range slices.Backward(keys) {
		value = map[string]any{key: value}
	}
	return value
}

func (w *written) file() string {
	var value any = w.value
	switch {
	case w.isAll:
		return "kind: ArgoCD\n" + toYAML(nest(w.decoded(), "spec", "resourceIgnoreDifferences", "all"))
	case w.item != nil:
		if w.meant.Field == argocd.IgnoreDifferences {
			value = w.decoded()
		}
		path := operatorList[w.meant.Field]
		w.item[path[len(path)-1]] = value
		return "kind: ArgoCD\n" + toYAML(nest(nest([]any{w.item}, path[:len(path)-1]...), "spec"))
	case w.field == argocd.UseOpenLibs.BlobName(), w.field == argocd.KnownTypeFields.BlobName():
		value = toYAML(nest(w.decoded(), w.kind, w.field))
	case w.field != "":
		value = toYAML(nest(value, w.kind, w.field))
	case w.kind != "":
		value = toYAML(nest(value, w.kind))
	}
	switch w.form {
	case argocdcm.HelmValues:
		return toYAML(nest(value, "configs", "cm", w.key))
	case argocdcm.Operator:
		return "kind: ArgoCD\n" + toYAML(nest(value, "spec", "extraConfig", w.key))
	default:
		return "kind: ConfigMap\nmetadata: {name: argocd-cm}\n" + toYAML(nest(value, "data", w.key))
	}
}

var (
	renameAdvice = regexp.MustCompile(`^(?:rename the key to|move it to the key) ([^ ,]+)(, in spec.extraConfig, as a string after \|)?$`)
	blobAdvice   = regexp.MustCompile(`^move it to (\S+) of "(\S+)" in the map under resource.customizations(, in spec.extraConfig)?`)
	fieldsAdvice = regexp.MustCompile(`^write group: "(.*)" and kind: "?([^" ]+)"?$`)
	splitAdvice  = regexp.MustCompile(`^take the kinds out of the map, each with its value as a string: for \S+, `)
)

// follow does what the advice says, word for word.
func (w *written) follow(t *rapid.T, advice string) {
	if splitAdvice.MatchString(advice) {
		w.kind, advice = "", splitAdvice.ReplaceAllString(advice, "")
	}
	advice = strings.TrimPrefix(advice, "name a kind, or ")
	rename, toBlob := renameAdvice.FindStringSubmatch(advice), blobAdvice.FindStringSubmatch(advice)
	fields := fieldsAdvice.FindStringSubmatch(advice)
	switch {
	case rename != nil && w.key == argocd.BlobKey:
		require.NoError(t, yaml.Unmarshal([]byte(rename[1]), &w.kind), "YAML cannot have the key %s", rename[1])
	case rename != nil:
		require.Equal(t, w.item != nil, rename[2] != "", "only an item has to move: %s", advice)
		w.key, w.item = rename[1], nil
	case toBlob != nil:
		require.Equal(t, w.form == argocdcm.Operator, toBlob[3] != "", advice)
		w.key, w.field, w.kind, w.item = argocd.BlobKey, toBlob[1], toBlob[2], nil
	case fields != nil && w.item != nil:
		w.item["group"], w.item["kind"] = fields[1], fields[2]
	case strings.HasPrefix(advice, "move its customization to spec.resourceIgnoreDifferences.all") && w.item != nil:
		w.isAll = true
	// The last two leave the names to the user, and are right only for a wildcard that cannot work.
	case strings.HasPrefix(advice, "name the groups that you mean") && w.meant.Field == argocd.Health && w.meant.GroupKind == "*/*":
		w.meant.GroupKind = "example.com/*"
		w.key, w.field, w.kind, w.item = argocd.BlobKey, w.meant.Field.BlobName(), "example.com/*", nil
	case strings.HasSuffix(advice, " for each kind") && w.meant.GroupKind.IsGlob() &&
		(w.value == managers || w.meant.Field == argocd.Actions || w.meant.Field == argocd.KnownTypeFields):
		w.meant.GroupKind = "example.com/Queue"
		w.key, w.field, w.kind, w.item = w.meant.String(), "", "", nil
	default:
		require.Fail(t, "the advice cannot be followed", "%s\nfix: %s", w.file(), advice)
	}
}

// requireLoaded requires that Argo CD finds the value under the field and the kind that were meant.
func (w *written) requireLoaded(t *rapid.T, story string) {
	source, err := argocdcm.Parse("f.yaml", []byte(w.file()))
	require.NoError(t, err, story)
	loaded, err := source.Load()
	require.NoError(t, err, story)
	gk := w.meant.GroupKind
	if w.value == managers && gk == "Service" {
		gk = "/Service"
	}
	require.Contains(t, loaded, gk, story)
	c := loaded[gk]
	for field, isSet := range map[argocd.Field]bool{
		argocd.Health: c.Health == w.value, argocd.UseOpenLibs: c.UseOpenLibs,
		argocd.IgnoreDifferences:     argocdcm.IgnoredIn(c.IgnoreDifferences) != nil,
		argocd.IgnoreResourceUpdates: argocdcm.IgnoredIn(c.IgnoreResourceUpdates) != nil,
	} {
		require.Equal(t, field == w.meant.Field, isSet, "%s in\n%s", field, story)
	}
}
