package linttest

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

var (
	annotateAdvice = regexp.MustCompile(`^(?:to keep the order, )?annotate (.+?) with (.+)$`)
	removeAdvice   = regexp.MustCompile(`^remove (.+) from (\S+)$`)
	copyAdvice     = regexp.MustCompile(`^give the hook a copy of (.+) under another name, annotated only with (.+)$`)
	ifAdvice       = regexp.MustCompile(`^if (\S+) connects to .+, give it(.*) (\S+: \S+) instead$`)
	takeAdvice     = regexp.MustCompile(`^take (\S+) out of (\S+) of (\S+)$`)
	objectName     = regexp.MustCompile(`\w+/[^\s,]+`)
)

// Annotate follows, word for word, the advice of findings about deadlocks, and returns the new manifests.
func Annotate(t testing.TB, manifests string, findings []finding.Finding) string {
	t.Helper()
	var objects []*unstructured.Unstructured
	byName := map[string]*unstructured.Unstructured{}
	for document := range strings.SplitSeq(manifests, "\n---\n") {
		object := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(document), &object.Object))
		objects = append(objects, object)
		byName[object.GetKind()+"/"+object.GetName()] = object
	}
	find := func(name string) *unstructured.Unstructured {
		require.Contains(t, byName, name)
		return byName[name]
	}

	for _, f := range findings {
		for edit := range strings.SplitSeq(f.Fix, "; ") {
			annotate, remove := annotateAdvice.FindStringSubmatch(edit), removeAdvice.FindStringSubmatch(edit)
			copied, conditional := copyAdvice.FindStringSubmatch(edit), ifAdvice.FindStringSubmatch(edit)
			take := takeAdvice.FindStringSubmatch(edit)
			switch {
			case take != nil:
				takeWord(find(take[3]), take[2], take[1])
			case edit == "a deletion that needs this work can have a hook of its own", strings.HasPrefix(edit, "or "):
				// This asks for no edit, or offers another way.
			case annotate != nil:
				for _, name := range objectName.FindAllString(annotate[1], -1) {
					setAnnotations(t, find(name), annotate[2])
				}
			case remove != nil && strings.HasPrefix(remove[1], "spec."):
				unstructured.RemoveNestedField(find(remove[2]).Object, strings.Split(remove[1], ".")...)
			case remove != nil:
				for name := range strings.SplitSeq(remove[1], " and ") {
					unstructured.RemoveNestedField(find(remove[2]).Object, "metadata", "annotations", name)
				}
			case conditional != nil:
				for _, name := range objectName.FindAllString(conditional[1]+conditional[2], -1) {
					setAnnotations(t, find(name), conditional[3])
				}
			case copied != nil:
				originals := len(objects)
				for _, name := range objectName.FindAllString(copied[1], -1) {
					object := find(name).DeepCopy()
					object.SetAnnotations(nil)
					setAnnotations(t, object, copied[2])
					objects = append(objects, object)
				}
				for _, object := range objects[originals:] {
					renameAmongHooks(t, objects, object)
				}
			default:
				require.Fail(t, "this advice cannot be followed", f.Fix)
			}
		}
	}

	var documents []string
	for _, object := range objects {
		document, err := yaml.Marshal(object.Object)
		require.NoError(t, err)
		documents = append(documents, string(document))
	}
	return strings.Join(documents, "---\n")
}

func setAnnotations(t testing.TB, object *unstructured.Unstructured, advice string) {
	t.Helper()
	var added map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(strings.ReplaceAll(advice, " and ", "\n")), &added))
	annotations := map[string]string{}
	maps.Copy(annotations, object.GetAnnotations())
	for name, value := range added {
		require.IsType(t, "", value, advice)
		annotations[name] = value.(string)
	}
	object.SetAnnotations(annotations)
}

func takeWord(object *unstructured.Unstructured, annotation, word string) {
	annotations := object.GetAnnotations()
	words := slices.DeleteFunc(argocd.Words(annotations[annotation]), func(w string) bool { return w == word })
	annotations[annotation] = strings.Join(words, ",")
	object.SetAnnotations(annotations)
}

// renameAmongHooks gives a hook a new name, there and wherever the other hooks of its phase have the old one.
func renameAmongHooks(t testing.TB, objects []*unstructured.Unstructured, hook *unstructured.Unstructured) {
	t.Helper()
	name, phase := hook.GetName(), hook.GetAnnotations()[argocd.HookAnnotation]
	for _, object := range objects {
		if object.GetAnnotations()[argocd.HookAnnotation] != phase {
			continue
		}
		text, err := object.MarshalJSON()
		require.NoError(t, err)
		renamed := strings.ReplaceAll(string(text), `"`+name+`"`, `"`+name+`-copy"`)
		require.NoError(t, object.UnmarshalJSON([]byte(renamed)))
	}
}
