package update_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/update"
	"github.com/hookhealth/hookhealth/internal/kube/update/updatetest"
)

func parse(t *testing.T, text string) (obj kube.Fields) {
	require.NoError(t, yaml.Unmarshal([]byte(text), &obj))
	return obj
}

func TestCases(t *testing.T) {
	_, cluster := updatetest.Cluster(t)
	for way, name := range updatetest.Ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, c := range updatetest.Cases(t, way) {
				from, to := runtime.DeepCopyJSON(c.From), runtime.DeepCopyJSON(c.To)
				result := cluster.Apply(c.Update)
				assert.Equal(t, c.Outcome, updatetest.Outcome(result), c.Name)
				assert.Equal(t, c.Differs, len(result.Differs) > 0, "%s differs in %v", c.Name, result.Differs)
				assert.Equal(t, update.Update{From: from, To: to, Way: way}, c.Update, "%s was changed", c.Name)
			}
		})
	}
}

func TestWhatIsUntouchedCountsAsEqual(t *testing.T) {
	_, cluster := updatetest.Cluster(t)
	for way := range updatetest.Ways {
		for _, c := range updatetest.Cases(t, way) {
			// Otherwise the manifests are one object spelt in two ways, or the object keeps what a new one would not have.
			c.Untouched = fieldpath.Differences(map[string]any(cluster.Stored(c.From)), map[string]any(cluster.Stored(c.To)))
			if len(c.Untouched) == 0 {
				continue
			}
			unchanged := cluster.Apply(update.Update{From: c.From, To: c.From, Way: way})
			assert.Equal(t, unchanged, cluster.Apply(c.Update), "%s %s", updatetest.Ways[way], c.Name)
		}
	}
}

func TestOnlyWhatIsUntouchedIsLeftOut(t *testing.T) {
	result := update.Cluster{}.Apply(update.Update{
		From:      parse(t, `{apiVersion: v1, kind: Secret, immutable: true, stringData: {random: a, user: a}}`),
		To:        parse(t, `{apiVersion: v1, kind: Secret, immutable: true, stringData: {random: b, user: b}}`),
		Untouched: [][]string{{"data", "random"}},
	})
	assert.Equal(t, [][]string{{"data", "user"}}, result.Differs)
	assert.Equal(t, []update.Refusal{{Path: []string{"data"}, Does: "changes data while immutable is set"}}, result.Refusals)
}

func TestStored(t *testing.T) {
	for _, test := range []struct{ name, manifest, want string }{
		{
			"metadata, status and unknown fields",
			`{apiVersion: v1, kind: Secret, metadata: {name: a, uid: b, labels: {a: b}, annotations: {}}, stringData: {a: one}, typo: 1, status: {a: b}}`,
			`{apiVersion: v1, kind: Secret, metadata: {labels: {a: b}}, data: {a: b25l}, type: Opaque}`,
		},
		{
			"quantities",
			`{apiVersion: v1, kind: ResourceQuota, spec: {hard: {a: 1073741824, b: 0.5, c: 2000M, d: 1e999999999, e: many}}}`,
			`{apiVersion: v1, kind: ResourceQuota, metadata: {}, spec: {hard: {a: 1Gi, b: 500m, c: 2G, d: "1e999999999", e: many}}}`,
		},
		{
			"a mistyped field",
			`{apiVersion: v1, kind: Secret, data: [a]}`,
			`{apiVersion: v1, kind: Secret, metadata: {}, data: [a], type: Opaque}`,
		},
		{
			"a kind with no CRD",
			`{apiVersion: example.com/v1, kind: Other, metadata: {name: a}, spec: {a: [], b: 1000m}}`,
			`{apiVersion: example.com/v1, kind: Other, metadata: {}, spec: {a: [], b: 1000m}}`,
		},
	} {
		assert.Equal(t, parse(t, test.want), update.Cluster{}.Stored(parse(t, test.manifest)), test.name)
	}
}

func TestAnotherVersionIsNoDifference(t *testing.T) {
	const rest = `, kind: HorizontalPodAutoscaler, spec: {maxReplicas: 2, scaleTargetRef: {kind: Deployment, name: a}}}`
	for way := range updatetest.Ways {
		u := update.Update{From: parse(t, `{apiVersion: autoscaling/v1`+rest), To: parse(t, `{apiVersion: autoscaling/v2`+rest), Way: way}
		assert.Empty(t, update.Cluster{}.Apply(u).Differs)
	}
}

func TestAClaimOfAnUnknownClassMayGrow(t *testing.T) {
	claim := func(size string) kube.Fields {
		return parse(t, `{apiVersion: v1, kind: PersistentVolumeClaim, spec: {storageClassName: a, resources: {requests: {storage: `+size+`}}}}`)
	}
	assert.Empty(t, update.Cluster{}.Apply(update.Update{From: claim("1Gi"), To: claim("2Gi")}).Refusals)
}

func TestRulesOfACRD(t *testing.T) {
	const fixed = `{rule: self.password == oldSelf.password, messageExpression: "'cannot go from ' + oldSelf.password + ' to ' + self.password"}`
	for _, test := range []struct {
		name  string
		rules []string
		want  []update.Refusal
	}{
		{"credentials are not shown", []string{fixed, fixed}, []update.Refusal{
			{Path: []string{"spec"}, Does: "changes spec in a way that its CRD forbids: cannot go from REDACTED to REDACTED"},
		}},
		{"another CRD allows it", []string{fixed, `{rule: "true"}`}, nil},
		{"no transition", []string{`{rule: self.password == 'hunter'}`}, nil},
		{"it fails anyway", []string{`{rule: self.password == 'hunter' && has(oldSelf.password)}`}, nil},
		{"only a live object has the field", []string{`{rule: self.password == oldSelf.password || self.id == oldSelf.id}`}, nil},
		{"it does not compile", []string{`{rule: oldSelf.nothing(}`}, nil},
	} {
		cluster := update.Cluster{CRDs: crd.Set{}}
		for _, rule := range test.rules {
			d, _ := crd.Read(parse(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, names: {kind: User},
  versions: [{name: v0, served: true}, {name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {
    type: object, properties: {password: {type: string}, id: {type: string}}, x-kubernetes-validations: [`+rule+`]}}}}}]}}`))
			cluster.CRDs.Add(d)
		}
		result := cluster.Apply(update.Update{
			From: parse(t, `{apiVersion: example.com/v1, kind: User, spec: {password: hunter}}`),
			To:   parse(t, `{apiVersion: example.com/v1, kind: User, spec: {password: gatherer}}`),
		})
		assert.Equal(t, test.want, result.Refusals, test.name)
		assert.Equal(t, [][]string{{"spec", "password"}}, result.Differs, test.name)
	}
}

// A pull request can have any value anywhere.
func TestNoManifestCausesAPanic(t *testing.T) {
	_, cluster := updatetest.Cluster(t)
	cases := updatetest.Cases(t, update.ClientSide)
	values := []any{nil, "", "text", int64(1), 1.5, true, []any{}, []any{nil}, []any{"a", map[string]any{"name": []any{}}}, map[string]any{}}
	spoil := func(t *rapid.T, obj kube.Fields) kube.Fields {
		path := rapid.SampledFrom(fieldpath.Differences(map[string]any(obj), nil)).Draw(t, "path")
		for items, _ := fieldpath.At(map[string]any(obj), path).([]any); len(items) > 0; items, _ = fieldpath.At(map[string]any(obj), path).([]any) {
			path = append(path, "0")
			path = append(path, rapid.SampledFrom(fieldpath.Differences(items[0], nil)).Draw(t, "path in an item")...)
		}
		return fieldpath.With(obj, path[:rapid.IntRange(1, len(path)).Draw(t, "depth")], rapid.SampledFrom(values).Draw(t, "value"))
	}
	rapid.Check(t, func(t *rapid.T) {
		c := cases[rapid.IntRange(0, len(cases)-1).Draw(t, "case")]
		from, to := spoil(t, c.From), spoil(t, c.To)
		for way := range updatetest.Ways {
			cluster.Apply(update.Update{From: from, To: to, Way: way})
		}
	})
}
