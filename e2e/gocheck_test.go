package e2e

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	enginehealth "github.com/argoproj/argo-cd/gitops-engine/v3/pkg/health"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin/gocheck"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// goCheckObjects holds unstructured objects by name.
type goCheckObjects map[string]map[string]any

// engineFixtures reads the fixtures of the linked engine's Go checks, as eval would.
func engineFixtures(t testing.TB) goCheckObjects {
	list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/argoproj/argo-cd/gitops-engine/v3")
	paths, err := filepath.Glob(filepath.Join(strings.TrimSpace(cluster.Output(t, list)), "pkg/health/testdata/*.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	fixtures := goCheckObjects{}
	for _, path := range paths {
		for outcome := range kube.Map(kube.Files(kube.List([]string{path}, nil, false)), kube.Object.Unstructured) {
			require.NoError(t, outcome.Err)
			for _, obj := range outcome.Results {
				require.NotContains(t, fixtures, filepath.Base(path), "a second object in one file")
				fixtures[filepath.Base(path)] = obj
			}
		}
	}
	require.Len(t, fixtures, len(paths))
	return fixtures
}

// ownGoCheckCases returns the objects of the unit tests, which reach the branches that the fixtures miss.
func ownGoCheckCases(t *testing.T) goCheckObjects {
	content, err := os.ReadFile("../internal/argocd/builtin/gocheck/testdata/cases.yaml")
	require.NoError(t, err)
	var cases []struct{ Object map[string]any }
	require.NoError(t, yaml.Unmarshal(content, &cases))
	require.NotEmpty(t, cases)
	objects := goCheckObjects{}
	for i, c := range cases {
		objects[fmt.Sprintf("case %d, a %s", i+1, c.Object["kind"])] = c.Object
	}
	return objects
}

// A goVerdict is what a Go check makes of an object. It is zero for a kind that has none.
type goVerdict struct {
	status health.Status
	fails  bool
}

func engineGoVerdict(obj map[string]any) goVerdict {
	object := &unstructured.Unstructured{Object: obj}
	check := enginehealth.GetHealthCheckFunc(object.GroupVersionKind())
	if check == nil {
		return goVerdict{}
	}
	result, err := check(object)
	if err != nil {
		return goVerdict{status: health.Unknown, fails: true}
	}
	return goVerdict{status: health.Status(result.Status)}
}

func ourGoVerdict(t testing.TB, obj map[string]any) (_ goVerdict, answered bool) {
	v, err := argocd.ParseVersion(cluster.LinkedArgoCD)
	require.NoError(t, err)
	result, err := gocheck.Health(v, obj, time.Now())
	return goVerdict{result.Status, errors.Is(err, gocheck.ErrCheckFails)}, !errors.Is(err, gocheck.ErrUnsure)
}

func assertSameGoVerdict(t *testing.T, obj map[string]any, label string) {
	got, answered := ourGoVerdict(t, obj)
	assert.True(t, answered, "%s is left unanswered", label)
	assert.Equal(t, engineGoVerdict(obj), got, label)
}

// fieldRemoved, as a replacement, takes a field or an item out.
type fieldRemoved struct{}

// withOneReplaced yields a copy of tree for each of its fields and items, at any depth, with that one replaced.
func withOneReplaced(tree, replacement any) iter.Seq2[string, any] {
	variants := map[string]any{}
	choices := func(child any) map[string]any {
		all := maps.Collect(withOneReplaced(child, replacement))
		all[""] = replacement
		return all
	}
	switch tree := tree.(type) {
	case map[string]any:
		for name, child := range tree {
			for path, choice := range choices(child) {
				variant := maps.Clone(tree)
				variant[name] = choice
				maps.DeleteFunc(variant, func(_ string, value any) bool { return value == fieldRemoved{} })
				variants["/"+name+path] = variant
			}
		}
	case []any:
		for i, child := range tree {
			for path, choice := range choices(child) {
				variant := slices.Clone(tree)
				variant[i] = choice
				variant = slices.DeleteFunc(variant, func(value any) bool { return value == fieldRemoved{} })
				variants[fmt.Sprintf("/%d%s", i, path)] = variant
			}
		}
	}
	return maps.All(variants)
}

func TestGoChecksAgreeWithArgoCD(t *testing.T) {
	for source, objects := range map[string]goCheckObjects{"fixtures": engineFixtures(t), "own objects": ownGoCheckCases(t)} {
		var withoutCheck []string
		inStatus, elsewhere := 0, 0
		for name, obj := range objects {
			assertSameGoVerdict(t, obj, name)
			if !argocd.HasGoCheck(health.GroupKindOf(obj)) {
				withoutCheck = append(withoutCheck, name)
			}
			for path, variant := range withOneReplaced(obj, fieldRemoved{}) {
				assertSameGoVerdict(t, variant.(map[string]any), name+" without "+path)
				if strings.HasPrefix(path+"/", "/status/") {
					inStatus++
				} else {
					elsewhere++
				}
			}
		}
		assert.Greater(t, inStatus, len(objects))
		slices.Sort(withoutCheck)
		t.Logf("%d %s, %d with a field of status removed, %d with another field removed; of kinds with no Go check: %v",
			len(objects), source, inStatus, elsewhere, withoutCheck)
	}
}

// Where a field has another value or type, we agree, or answer nothing because Argo CD's check fails.
func TestGoChecksNeverGuess(t *testing.T) {
	objects := engineFixtures(t)
	maps.Copy(objects, ownGoCheckCases(t))
	agreed, unanswered := 0, 0
	for _, replacement := range []any{nil, "", "True", true, 0.0, 2.0, 0.5, []any{nil}, map[string]any{}} {
		for name, obj := range objects {
			for path, variant := range withOneReplaced(obj, replacement) {
				obj := variant.(map[string]any)
				want := engineGoVerdict(obj)
				got, answered := ourGoVerdict(t, obj)
				if answered {
					agreed++
					require.Equal(t, want, got, "%s with %#v at %s", name, replacement, path)
					continue
				}
				unanswered++
				// Argo CD fails on a mistyped Workflow only before 3.2.
				require.True(t, want.fails || obj["kind"] == "Workflow", "%s with %#v at %s is left unanswered", name, replacement, path)
			}
		}
	}
	assert.Positive(t, unanswered)
	t.Logf("%d objects agree, and %d malformed ones are left unanswered", agreed, unanswered)
}

// Argo CD reads the clock itself, so these ages keep well away from the end of the two minutes.
func TestGoChecksGiveAnAutoscalerTheSameGrace(t *testing.T) {
	for age, want := range map[time.Duration]health.Status{
		-time.Hour: health.Progressing, 30 * time.Second: health.Progressing, 121 * time.Second: health.Degraded,
	} {
		condition := map[string]any{
			"type": "ScalingActive", "reason": "FailedGetPodsMetric", "lastTransitionTime": time.Now().Add(-age).Format(time.RFC3339),
		}
		obj := map[string]any{
			"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "status": map[string]any{"conditions": []any{condition}},
		}
		assert.Equal(t, want, engineGoVerdict(obj).status, age)
		assertSameGoVerdict(t, obj, age.String())
	}
}

func BenchmarkGoChecks(b *testing.B) {
	fixtures := engineFixtures(b)
	for name, check := range map[string]func(map[string]any){
		"hookhealth": func(obj map[string]any) { _, _ = gocheck.Health(argocd.Version{}, obj, time.Now()) },
		"argocd":     func(obj map[string]any) { engineGoVerdict(obj) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, obj := range fixtures {
					check(obj)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(fixtures)), "ns/object")
		})
	}
}
