// Package updatetest has the cases against which both package update and a real API server are held.
package updatetest

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/update"
)

//go:embed testdata/cases.yaml
var casesFile []byte

// Ways has the name of each way.
var Ways = map[update.Way]string{update.ClientSide: "client", update.ServerSide: "server", update.Replace: "replace"}

// A Case is one update, made in one way. The head of testdata/cases.yaml explains its fields.
type Case struct {
	update.Update
	Name string
	// Outcome is what [Outcome] is to return.
	Outcome string
	Differs bool
	Facts
}

// Facts are what only a test with a cluster needs.
type Facts struct {
	Live                    kube.Fields
	Gone                    string
	Lucky, Invalid, Unshown bool
}

type file struct {
	Cluster []json.RawMessage
	Groups  []struct {
		Object    json.RawMessage
		Replacing string
		Cases     []row
	}
}

type row struct {
	From, To                    json.RawMessage
	Want, Server, Replace, Same string
	Facts
}

func load(t testing.TB) (f file) {
	require.NoError(t, yaml.UnmarshalStrict(casesFile, &f))
	return f
}

// Cluster returns the objects that the cases need, in order, and what package update is told of them.
func Cluster(t testing.TB) (objects []kube.Fields, known update.Cluster) {
	known = update.Cluster{CRDs: crd.Set{}, StorageClasses: map[string]kube.Fields{}}
	for _, text := range load(t).Cluster {
		obj := decode(t, string(text))
		objects = append(objects, obj)
		if d, isCRD := crd.Read(obj); isCRD {
			known.CRDs.Add(d)
		} else {
			known.StorageClasses[obj.Text("metadata", "name")] = obj
		}
	}
	return objects, known
}

// Cases returns every case for one way. No two objects have the same name, whatever the way.
func Cases(t testing.TB, way update.Way) (cases []Case) {
	for _, group := range load(t).Groups {
		for _, r := range group.Cases {
			words := strings.NewReplacer("$NAME", fmt.Sprintf("%s-%d", Ways[way], len(cases)), `"$NULL"`, "null",
				"$IP", fmt.Sprintf("10.0.0.1%d", way), `"$PORT"`, strconv.Itoa(30010+int(way)), `"$OTHER_PORT"`, strconv.Itoa(30020+int(way)))
			from := patch(t, patch(t, []byte(`{"metadata": {"name": "$NAME"}}`), group.Object), r.From)
			c := Case{Facts: r.Facts, Outcome: r.outcome(way, group.Replacing), Differs: r.Same != "all" && !strings.Contains(r.Same, Ways[way])}
			c.From, c.To, c.Way = decode(t, words.Replace(string(from))), decode(t, words.Replace(string(patch(t, from, r.To)))), way
			c.Name = fmt.Sprintf("%s %d from %s to %s", c.To.Text("kind"), len(cases), r.From, r.To)
			cases = append(cases, c)
		}
	}
	return cases
}

func (r row) outcome(way update.Way, replacing string) string {
	switch {
	case way == update.ServerSide:
		return cmp.Or(r.Server, r.Want)
	case way == update.ClientSide:
		return r.Want
	case r.Replace != "" || replacing == "":
		return cmp.Or(r.Replace, r.Want)
	case strings.Contains(r.Want, "refuse"):
		return r.Want + ", " + replacing
	}
	return replacing
}

// Outcome writes a result as the cases do.
func Outcome(result update.Result) string {
	var parts []string
	for _, refusal := range result.Refusals {
		verb := "refuses "
		if refusal.Unless != "" {
			verb = "may refuse "
		}
		parts = append(parts, strings.TrimSpace(verb+strings.Join(refusal.Path, ".")))
	}
	for _, kept := range result.Kept {
		parts = append(parts, "keeps "+strings.Join(kept.Path, "."))
	}
	return cmp.Or(strings.Join(parts, ", "), "passes")
}

func patch(t testing.TB, obj, changes []byte) []byte {
	if changes == nil {
		return obj
	}
	patched, err := jsonpatch.MergePatch(obj, changes)
	require.NoError(t, err)
	return patched
}

func decode(t testing.TB, text string) kube.Fields {
	var obj map[string]any
	require.NoError(t, kjson.Unmarshal([]byte(text), &obj))
	return obj
}
