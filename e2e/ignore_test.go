package e2e

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	enginescheme "github.com/argoproj/argo-cd/gitops-engine/v3/pkg/utils/kube/scheme"
	argodiff "github.com/argoproj/argo-cd/v3/util/argo/diff"
	"github.com/argoproj/argo-cd/v3/util/argo/managedfields"
	"github.com/argoproj/argo-cd/v3/util/argo/normalizers"
	argolua "github.com/argoproj/argo-cd/v3/util/lua"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
)

var ignoreCases = flag.Int("ignore-cases", 3000, "how many random objects TestIgnoredFieldsAgreeOnRandomObjects tries")

// blobOfLists is argocd-cm's data, with the ignoreDifferences of each key in the blob.
func blobOfLists(t *testing.T, byKey map[string]argocd.Ignore) map[string]string {
	blob := map[string]map[string]string{}
	for key, ignored := range byKey {
		blob[key] = map[string]string{"ignoreDifferences": compactJSON(t, ignored)}
	}
	return map[string]string{argocd.BlobKey: compactJSON(t, blob)}
}

func compactJSON(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func ignoreRules(t *testing.T, data map[string]string) *ignore.Rules {
	customizations, faults := argocd.Load(data)
	require.Empty(t, faults)
	rules, err := ignore.New(customizations, linked)
	require.NoError(t, err)
	return rules
}

// argoOverrides has Argo CD load some lists. We do not list the status, so it is left in.
func argoOverrides(t *testing.T, data map[string]string) argolua.ResourceHealthOverrides {
	data = maps.Clone(data)
	data[argocd.CompareOptionsKey] = "ignoreResourceStatusField: none"
	overrides, err := argoLoad(t, data)
	require.NoError(t, err)
	return overrides
}

// argoNormalize returns an object as Argo CD prepares it for a diff.
func argoNormalize(t *testing.T, data map[string]string, obj map[string]any) (map[string]any, error) {
	config, err := argodiff.NewDiffConfigBuilder().
		WithDiffSettings(nil, argoOverrides(t, data), false, normalizers.IgnoreNormalizerOpts{}).WithNoCache().Build()
	require.NoError(t, err)
	objects := []*unstructured.Unstructured{{Object: obj}}
	result, err := argodiff.Normalize(objects, objects, config)
	if err != nil {
		return nil, err
	}
	return result.Lives[0].Object, nil
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// rewriteValues copies a value, which is at a pointer. The visitor may replace or drop
// each value in it, the innermost first.
func rewriteValues(value any, at string, visit func(pointer string, value any) (any, bool)) (any, bool) {
	switch v := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if field, stays := rewriteValues(v[key], at+"/"+pointerEscaper.Replace(key), visit); stays {
				fields[key] = field
			}
		}
		value = fields
	case []any:
		items := []any{}
		for i := range v {
			if item, stays := rewriteValues(v[i], at+"/"+strconv.Itoa(i), visit); stays {
				items = append(items, item)
			}
		}
		value = items
	}
	return visit(at, value)
}

// withoutPointers returns an object, as JSON, less some fields that it must have.
func withoutPointers(t *testing.T, obj map[string]any, pointers []string) string {
	dropped := 0
	rest, _ := rewriteValues(obj, "", func(pointer string, value any) (any, bool) {
		isListed := slices.Contains(pointers, pointer)
		if isListed {
			dropped++
		}
		return value, !isListed
	})
	require.Len(t, pointers, dropped, "each pointer names a field of its own")
	return compactJSON(t, rest)
}

func parseObject(t *testing.T, text string) map[string]any {
	var obj unstructured.Unstructured
	require.NoError(t, yaml.Unmarshal([]byte(text), &obj))
	return obj.Object
}

const gadget = `
apiVersion: example.com/v1
kind: Gadget
metadata: {name: g, labels: {example.com/build: "7", a~b: x, "": empty}}
spec:
  size: 3
  none: null
  "0": zero
  ports: [{name: web, port: 80}, {name: mesh, port: 15000}, {name: admin, port: 81}, {name: mesh, port: 15001}]
status: {phase: Ready}
`

func TestIgnoredFieldsAgreeOnATable(t *testing.T) {
	const own, all = "example.com_Gadget", "all"
	split := func(suffix, text string) map[string]string {
		return map[string]string{"resource.customizations.ignoreDifferences." + suffix: text}
	}
	pointers := func(list ...string) map[string]string {
		return split(own, compactJSON(t, argocd.Ignore{JSONPointers: list}))
	}
	jq := func(list ...string) map[string]string {
		return split(own, compactJSON(t, argocd.Ignore{JQPathExpressions: list}))
	}
	under := func(key string) map[string]string {
		return blobOfLists(t, map[string]argocd.Ignore{key: {JSONPointers: []string{"/spec/size"}}})
	}
	both := split(own, `{jqPathExpressions: [".spec.ports[1]"], jsonPointers: [/spec/ports/0]}`)
	hidden := under("example.com/Gadget")
	maps.Copy(hidden, pointers("/spec/none"))
	const core = `{apiVersion: v1, kind: Service, spec: {size: 1}}`
	annotated := strings.Replace(gadget, "name: g,",
		`name: g, annotations: {argocd.argoproj.io/ignore-differences: "jsonPointers: [/spec/ports/0]"},`, 1)

	for name, c := range map[string]struct {
		data    map[string]string
		object  string // the gadget, unless it is set
		want    string // separated by spaces
		problem string
	}{
		"a pointer":                  {data: pointers("/spec/size", "/spec/absent", "/spec/size/below"), want: "/spec/size"},
		"a null":                     {data: pointers("/spec/none/below", "/spec/none"), want: "/spec/none"},
		"a number as a key":          {data: pointers("/spec/0"), want: "/spec/0"},
		"a slash":                    {data: pointers("/metadata/labels/example.com~1build"), want: "/metadata/labels/example.com~1build"},
		"a bare tilde":               {data: pointers("/metadata/labels/a~b"), want: "/metadata/labels/a~0b"},
		"an empty key":               {data: pointers("/metadata/labels/"), want: "/metadata/labels/"},
		"no leading slash":           {data: pointers("spec/size", "", "spec", "junk/status"), want: "/status"},
		"no wildcard":                {data: pointers("/spec/ports/*/port", "/spec/ports/-", "/spec/ports/4", "/spec/ports/-5")},
		"indexes shift":              {data: pointers("/spec/ports/0", "/spec/ports/1"), want: "/spec/ports/0 /spec/ports/2"},
		"an index twice":             {data: pointers("/spec/ports/0", "/spec/ports/0"), want: "/spec/ports/0 /spec/ports/1"},
		"odd indexes":                {data: pointers("/spec/ports/-1", "/spec/ports/+01/port"), want: "/spec/ports/1/port /spec/ports/3"},
		"a field, then its parent":   {data: pointers("/spec/size", "/spec"), want: "/spec"},
		"select":                     {data: jq(`.spec.ports[] | select(.name == "mesh")`), want: "/spec/ports/1 /spec/ports/3"},
		"one expression is at once":  {data: jq(`.spec.ports[0, 1]`), want: "/spec/ports/0 /spec/ports/1"},
		"two expressions shift":      {data: jq(`.spec.ports[0]`, `.spec.ports[1]`), want: "/spec/ports/0 /spec/ports/2"},
		"a slice":                    {data: jq(`.spec.ports[1:-1]`), want: "/spec/ports/1 /spec/ports/2"},
		"inside a slice":             {data: jq(`.spec.ports[2:][0].port`), want: "/spec/ports/2/port"},
		"recursion":                  {data: jq(`.. | numbers | select(. > 15000)`), want: "/spec/ports/3/port"},
		"an absent field":            {data: jq(`.spec.absent.below[3]`, `.spec.none[]?`)},
		"a failure is passed over":   {data: jq(`.spec.size, .spec.none[]`, `.status`), want: "/status", problem: "cannot iterate"},
		"no path":                    {data: jq(`.spec | keys`), problem: "invalid path"},
		"several results":            {data: jq(`.spec), del(.status`), problem: "exactly one object"},
		"too slow":                   {data: jq(`.spec | until(false; .)`), problem: "longer than the 1s"},
		"pointers come first":        {data: both, want: "/spec/ports/0 /spec/ports/2"},
		"all":                        {data: split(all, `jsonPointers: [/spec/size]`), want: "/spec/size"},
		"a key hides the blob":       {data: hidden, want: "/spec/none"},
		"a wildcard kind":            {data: under("example.com/*"), want: "/spec/size"},
		"a wildcard group":           {data: under("*.com/{Gadget,Other}"), want: "/spec/size"},
		"a star is for core kinds":   {data: under("*")},
		"a star on a core kind":      {data: under("*"), object: core, want: "/spec/size"},
		"a core kind":                {data: under("Service"), object: core, want: "/spec/size"},
		"a core kind with its slash": {data: split("_Service", `jsonPointers: [/spec/size]`), object: core, want: "/spec/size"},
		"a kind without its group":   {data: under("Gadget")},
		"three parts":                {data: under("example.com/v1/Gadget")},
		"a broken glob":              {data: under("example.com/[")},
		"the annotation comes first": {data: pointers("/spec/ports/1"), object: annotated, want: "/spec/ports/0 /spec/ports/2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			obj := parseObject(t, gadget)
			if c.object != "" {
				obj = parseObject(t, c.object)
			}
			ours := ignoreRules(t, c.data).Find(obj)
			assert.Equal(t, c.want, strings.Join(ours.Fields, " "))
			assert.Equal(t, c.problem != "", len(ours.Problems) > 0, ours.Problems)
			assert.Contains(t, strings.Join(ours.Problems, "\n"), c.problem)

			theirs, err := argoNormalize(t, c.data, obj)
			require.NoError(t, err)
			assert.JSONEq(t, compactJSON(t, theirs), withoutPointers(t, obj, ours.Fields))
		})
	}
}

func TestArgoCDRefusesTheListsThatWeSayItDoes(t *testing.T) {
	obj := parseObject(t, gadget)
	for _, expression := range []string{".kind", "."} {
		data := blobOfLists(t, map[string]argocd.Ignore{"*/*": {JQPathExpressions: []string{expression}}})
		_, err := argoNormalize(t, data, obj)
		require.Error(t, err, expression)
		assert.Contains(t, ignoreRules(t, data).Find(obj).Problems, "the object's kind is ignored, so Argo CD fails to compare it")
	}

	data := blobOfLists(t, map[string]argocd.Ignore{"other.com/Kind": {JQPathExpressions: []string{".spec |"}}})
	_, err := argoNormalize(t, data, obj)
	require.Error(t, err)
	customizations, _ := argocd.Load(data)
	_, err = ignore.New(customizations, linked)
	require.ErrorContains(t, err, "can compare no object")
}

// An inventor makes objects and lists from so few keys that they often meet.
type inventor struct{ *rand.Rand }

func (r inventor) key() string { return pick(r.Rand, "a", "b", "c", "0", "x/y", "~1", "") }

func (r inventor) value(depth int) any {
	shape := r.IntN(5)
	switch {
	case depth == 0 || shape == 0:
		return pick[any](r.Rand, nil, true, "a", "b", int64(1), int64(2), 1.5)
	case shape <= 2:
		items := []any{}
		for range r.IntN(5) {
			items = append(items, r.value(depth-1))
		}
		return items
	}
	fields := map[string]any{}
	for range r.IntN(5) {
		fields[r.key()] = r.value(depth - 1)
	}
	return fields
}

// paths returns one way down into a value, as a pointer and as jq. Most steps exist.
func (r inventor) paths(value any) (pointer, jq string) {
	items, isList := value.([]any)
	fields, _ := value.(map[string]any)
	var below any
	if isList {
		index := r.IntN(2*len(items)+2) - len(items) - 1
		if len(items) > 0 {
			below = items[(index+2*len(items))%len(items)]
		}
		pointer = fmt.Sprint("/", index)
		bound := func() string {
			return pick(r.Rand, "0", "1", "2", "-1", "-2", "9", "0.5", "1.5", "-1.5", "-0.5", "null")
		}
		exact := fmt.Sprintf("[%d]", index)
		jq = pick(r.Rand, exact, exact, "[]", "[]?", "[0,-1]", "["+bound()+":"+bound()+"]", "["+bound()+":]"+exact, "[1.5]")
	} else {
		key := pick(r.Rand, append(slices.Sorted(maps.Keys(fields)), r.key())...)
		below = fields[key]
		pointer = "/" + pointerEscaper.Replace(key)
		exact := fmt.Sprintf("[%q]", key)
		jq = pick(r.Rand, exact, exact, exact+"?", "[]")
	}
	_, isMap := below.(map[string]any)
	_, hasItems := below.([]any)
	if (isMap || hasItems) && r.IntN(4) > 0 {
		pointerBelow, jqBelow := r.paths(below)
		return pointer + pointerBelow, jq + jqBelow
	}
	return pointer, jq
}

func (r inventor) lists(spec any) argocd.Ignore {
	var ignored argocd.Ignore
	for range r.IntN(4) {
		pointer, _ := r.paths(spec)
		ignored.JSONPointers = append(ignored.JSONPointers, "/spec"+pointer)
	}
	for range r.IntN(4) {
		_, path := r.paths(spec)
		_, other := r.paths(spec)
		tail := pick(r.Rand, "", "", "", ", .spec"+other, " | select(. == 1)", ` | select(.a? == "a")`, " | .. | strings", " | length")
		ignored.JQPathExpressions = append(ignored.JQPathExpressions, ".spec"+path+tail)
	}
	return ignored
}

func TestIgnoredFieldsAgreeOnRandomObjects(t *testing.T) {
	// Loading argocd-cm is slow, so each config has many kinds, with an object for each.
	const kindsInConfig = 50
	var withFields, withFailures, byOrder int
	for seed := range *ignoreCases / kindsInConfig {
		r := inventor{rand.New(rand.NewPCG(uint64(seed), 0))}
		var objects []map[string]any
		byKey := map[string]argocd.Ignore{}
		for i := range kindsInConfig {
			group, spec := fmt.Sprintf("g%d.com", i), r.value(4)
			objects = append(objects, map[string]any{"apiVersion": group + "/v1", "kind": "Gadget", "spec": spec})
			byKey[group+pick(r.Rand, "/Gadget", "/Gadget", "/G*")] = r.lists(spec)
			if r.IntN(3) == 0 {
				byKey[group+pick(r.Rand, "/*", "/*", "/Other")] = r.lists(spec)
			}
		}
		data := blobOfLists(t, byKey)
		rules, overrides := ignoreRules(t, data), argoOverrides(t, data)

		for _, obj := range objects {
			ours := rules.Find(obj)
			problems := strings.Join(ours.Problems, "\n")
			require.NotContains(t, problems, "more than select fields", "seed %d", seed)
			if len(ours.Fields) > 0 {
				withFields++
			}
			if strings.Contains(problems, "ignores nothing") {
				withFailures++
			}
			group, _, _ := strings.Cut(obj["apiVersion"].(string), "/")
			theirs := argoResults(t, overrides, group, obj)
			// Ours takes the keys in sorted order, as does the first of these.
			rest := withoutPointers(t, obj, ours.Fields)
			require.JSONEq(t, theirs[0], rest, "seed %d, %s", seed, group)
			if theirs[0] != theirs[1] {
				byOrder++
				require.Contains(t, problems, "in another order", "seed %d, %s", seed, group)
			}
		}
	}
	t.Logf("%d objects: %d with ignored fields, %d with an expression that fails, %d that depend on the order of keys",
		*ignoreCases, withFields, withFailures, byOrder)
	assert.Greater(t, withFields, *ignoreCases/3)
	assert.Positive(t, withFailures)
	assert.Positive(t, byOrder)
}

// argoResults returns what Argo CD's normalizer leaves of an object if it takes the
// keys of its group in sorted order, and if backwards. Left alone, it picks an order
// at random, so it is given one key at a time.
func argoResults(t *testing.T, overrides argolua.ResourceHealthOverrides, group string, obj map[string]any) (results [2]string) {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(overrides)), func(key string) bool { return !strings.HasPrefix(key, group+"/") })
	for i := range results {
		rest := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(obj)}
		for _, key := range keys {
			one := argolua.ResourceHealthOverrides{key: overrides[key]}
			normalizer, err := normalizers.NewIgnoreNormalizer(nil, one, normalizers.IgnoreNormalizerOpts{})
			require.NoError(t, err)
			require.NoError(t, normalizer.Normalize(rest))
		}
		results[i] = compactJSON(t, rest.Object)
		slices.Reverse(keys)
	}
	return results
}

const managedDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {example.com/revision: "2", team: shop}
  finalizers: [example.com/mesh]
  managedFields:
    - {manager: scaler, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}
    - {manager: scaler, operation: Update, fieldsV1: {"f:spec": {"f:minReadySeconds": {}, "f:paused": {}}}}
    - manager: mesh
      operation: Apply
      fieldsV1:
        f:metadata:
          f:annotations: {.: {}, f:example.com/revision: {}}
          f:finalizers: {'v:"example.com/mesh"': {}}
        f:spec:
          f:template:
            f:spec:
              f:containers:
                'k:{"name":"main"}': {.: {}}
                'k:{"name":"proxy"}':
                  .: {}
                  f:args: {}
                  f:image: {}
                  f:ports: {'k:{"containerPort":81,"protocol":"TCP"}': {f:name: {}}}
spec:
  replicas: 3
  minReadySeconds: 5
  template:
    spec:
      containers:
        - {name: main, image: main}
        - name: proxy
          image: proxy
          args: [fast]
          ports: [{containerPort: 80, protocol: TCP, name: web}, {containerPort: 81, protocol: TCP, name: admin}]
`

const managedService = `
apiVersion: v1
kind: Service
metadata:
  name: web
  managedFields: [{manager: mesh, operation: Update, fieldsV1: {"f:spec": {"f:clusterIP": {}, "f:selector": {}}}}]
spec: {clusterIP: None, type: ClusterIP, selector: {app: web}}
`

// differing returns an object with another value in every field, but for those that
// say which object or item it is.
func differing(obj map[string]any) map[string]any {
	changed, _ := rewriteValues(obj, "", func(pointer string, value any) (any, bool) {
		isPortName := strings.Contains(pointer, "/ports/")
		key := pointer[strings.LastIndex(pointer, "/")+1:]
		if slices.Contains([]string{"apiVersion", "kind", "containerPort", "protocol"}, key) || (key == "name" && !isPortName) {
			return value, true
		}
		switch v := value.(type) {
		case string:
			value = v + "-other"
		case int64:
			value = v + 1
		}
		return value, key != "managedFields"
	})
	return changed.(map[string]any)
}

// argoLessOwned returns a live object less the managers' fields that Argo CD ignores.
// It takes the schema that Argo CD carries, where the controller would ask the cluster
// for its name.
func argoLessOwned(t *testing.T, overrides argolua.ResourceHealthOverrides, live, desired map[string]any) map[string]any {
	obj := &unstructured.Unstructured{Object: live}
	gvk := obj.GroupVersionKind()
	applies, lists := argodiff.NewIgnoreDiffConfig(nil, overrides).HasIgnoreDifference(gvk.Group, gvk.Kind, obj.GetName(), "")
	if !applies {
		return live
	}
	schema := enginescheme.StaticParser().Type("io.k8s.api." + cmp.Or(gvk.Group, "core") + ".v1." + gvk.Kind)
	require.True(t, schema.IsValid())
	rest, _, err := managedfields.Normalize(obj, &unstructured.Unstructured{Object: desired}, lists.ManagedFieldsManagers, &schema)
	require.NoError(t, err)
	return rest.Object
}

func TestOwnedFieldsAgreeOnATable(t *testing.T) {
	const proxy = "/spec/template/spec/containers/1"
	scaler := []string{"/spec/minReadySeconds", "/spec/replicas"}
	mesh := []string{"/metadata/annotations/example.com~1revision", proxy + "/args", proxy + "/image", proxy + "/ports/1/name"}
	service := map[string][]string{"mesh": {"/spec/clusterIP", "/spec/selector"}}
	for _, c := range []struct {
		object, key, managers string
		want                  map[string][]string
	}{
		{managedDeployment, "apps/Deployment", "scaler", map[string][]string{"scaler": scaler}},
		{managedDeployment, "apps/Deployment", "mesh absent", map[string][]string{"mesh": mesh}},
		{managedDeployment, "*/*", "mesh scaler", map[string][]string{"mesh": mesh, "scaler": scaler}},
		{managedDeployment, "apps/Deployment", "scale*", nil},
		{managedDeployment, "apps/*", "scaler", nil},
		{managedDeployment, "*/Deployment", "scaler", nil},
		{managedService, "Service", "mesh", nil},
		{managedService, "/Service", "mesh", service},
		{managedService, "*/*", "mesh", service},
	} {
		t.Run(c.key+" "+c.managers, func(t *testing.T) {
			live := parseObject(t, c.object)
			data := blobOfLists(t, map[string]argocd.Ignore{c.key: {ManagedFieldsManagers: strings.Fields(c.managers)}})
			ours := ignoreRules(t, data).Find(live)
			assert.Equal(t, ignore.Result{Owned: c.want}, ours)

			overrides := argoOverrides(t, data)
			theirs := argoLessOwned(t, overrides, live, differing(live))
			owned := slices.Concat(slices.Collect(maps.Values(ours.Owned))...)
			assert.JSONEq(t, compactJSON(t, theirs), withoutPointers(t, live, owned), "where Git differs, they all go")

			assert.Equal(t, live, argoLessOwned(t, overrides, live, live), "where it does not, they all stay")
		})
	}
}
