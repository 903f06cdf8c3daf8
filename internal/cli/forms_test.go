package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/cli"
)

// A saver writes the same Jobs in one of many forms. Each Job is a hook that lint objects to,
// so every command names each one that it sees.
type saver struct {
	*rand.Rand
	t     *testing.T
	names []string
}

func (s saver) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s saver) jobs(typed bool) []any {
	var jobs []any
	for _, name := range s.names {
		job := map[string]any{
			"metadata": map[string]any{"name": name, "annotations": map[string]any{
				"argocd.argoproj.io/hook": "PreSync", "argocd.argoproj.io/hook-delete-policy": "HookSucceeded",
			}},
			"spec": map[string]any{"note": s.pick("plain", "{{ .name }} is down", "a\n---\n- b\n", "é 🚀 ${HOME}"), "pad": strings.Repeat("x", s.IntN(2)*20_000)},
		}
		if typed {
			job["apiVersion"], job["kind"] = "batch/v1", "Job"
		}
		jobs = append(jobs, job)
	}
	return jobs
}

func (s saver) encode(value any, asJSON bool) string {
	text, err := yaml.Marshal(value)
	if asJSON {
		text, err = json.MarshalIndent(value, "", s.pick("    ", "  ", "\t", ""))
		text = append(text, '\n')
	}
	require.NoError(s.t, err)
	return string(text)
}

func (s saver) each(asJSON bool) []string {
	var documents []string
	for _, job := range s.jobs(true) {
		documents = append(documents, s.encode(job, asJSON))
	}
	return documents
}

// sound returns a form that every command must read.
func (s saver) sound() string {
	list := map[string]any{"apiVersion": "v1", "kind": "List", "items": s.jobs(true)}
	asJSON := s.IntN(2) == 0
	text := s.pick(
		strings.Join(s.each(asJSON), s.pick("---\n", "--- # next\n", "...\n---\n", "---\n---\n", "---\n\ufeff", "--- # next\n\ufeff")),
		s.encode(list, asJSON),
		s.encode(s.jobs(true), asJSON),
		s.encode(map[string]any{"apiVersion": "v1", "kind": "List", "items": []any{list}}, asJSON),
		s.encode(map[string]any{"apiVersion": "batch/v1", "kind": "JobList", "items": s.jobs(false)}, asJSON),
		s.encode(map[string]any{"apiVersion": "a.com/v1", "kind": "Bundle", "items": s.jobs(true)}, asJSON),
	)
	before := s.pick("", "", "---\n", "Pulled: example.com/shop:1\nDigest: sha256:0a\n---\n", "apiVersion: v1\nkind: List\nitems: null\n---\n")
	if s.IntN(8) == 0 {
		return strings.Join(s.each(true), "")
	}
	return before + text + s.pick("", "", "---\n", "---\n# the end\n")
}

// damaged returns a form in which a careless reader would lose a Job, or what makes it a hook.
func (s saver) damaged() string {
	documents := s.each(false)
	whole := strings.Join(documents, "---\n")
	slip := func(old, wrong string) string {
		i := s.IntN(len(documents))
		return strings.Replace(whole, documents[i], strings.Replace(documents[i], old, wrong, 1), 1)
	}
	return s.pick(
		strings.Join(documents, ""),
		strings.Join(documents, "\ufeff---\n"),
		strings.Join(documents, "---\n# a comment\n\ufeff"),
		slip("kind:", "Kind:"), slip("apiVersion:", "apiversion:"), slip("metadata:", "Metadata:"), slip("annotations:", "Annotations:"),
		slip("  name:", "  annotations: {team: shop}\n  name:"),
		slip("spec:", "metadata: {name: other}\nspec:"),
		slip("  name:", "    argocd.argoproj.io/hook: Skip\n  name:"),
		slip("  name:", "  note: '{{ .name }}'\n name:"),
		slip("kind: Job\n", ""),
		strings.NewReplacer("/hook: ", "/hook:", "-policy: ", "-policy:").Replace(whole),
		strings.ReplaceAll(whole, "    argocd.argoproj.io/", "  - argocd.argoproj.io/"),
		strings.Join(strings.Split(whole, ""), "\x00")+"\x00",
		s.encode(map[string]any{"apiVersion": "v1", "kind": "List", "items": s.jobs(false)}, false),
		s.encode(map[string]any{"apiVersion": "v1", "kind": "List", "Items": s.jobs(true)}, false),
		s.encode(map[string]any{"apiVersion": "v1", "items": s.jobs(true)}, false),
	)
}

func (s saver) save(text string) []byte {
	text = strings.ReplaceAll(text, "\n", s.pick("\n", "\n", "\r\n"))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(s.t, err)
	return []byte(s.pick(text, text, "\ufeff"+text, wide))
}

func TestEveryCommandSeesTheSameObjectsOrRefuses(t *testing.T) {
	t.Chdir(t.TempDir())
	const config = "kind: ConfigMap\ndata: {resource.customizations.health.batch_Job: 'return {status = \"Degraded\", message = obj.metadata.name}'}"
	require.NoError(t, os.WriteFile("cm.yaml", []byte(config), 0o600))
	require.NoError(t, os.Mkdir("app", 0o700))
	// Each pattern matches once for a Job that the command saw, as a hook if that shows.
	commands := map[string]*regexp.Regexp{
		"lint -o json":                     regexp.MustCompile(`"hook-left-behind",[^}]*"object": "Job//(job-\d)"`),
		"plan -o json":                     regexp.MustCompile(`"object": "Job//(job-\d)",\s+"hook": true`),
		"eval --config cm.yaml":            regexp.MustCompile(`(?m)^Job/(job-\d): Degraded`),
		"compare --config cm.yaml -o json": regexp.MustCompile(`"name": "(job-\d)"[^\]]*"a sync hook that`),
		"init batch/Job --force --out out": regexp.MustCompile(`testdata.(job-\d)\.yaml`),
	}
	for seed := range uint64(200) {
		s := saver{Rand: rand.New(rand.NewPCG(seed, 0)), t: t}
		for i := range 2 + s.IntN(4) {
			s.names = append(s.names, fmt.Sprint("job-", i))
		}
		isSound, text := seed%2 == 0, s.damaged()
		if isSound {
			text = s.sound()
		}
		content := s.save(text)
		require.NoError(t, os.WriteFile("app/all.yaml", content, 0o600))
		require.NoError(t, os.WriteFile("app/other.yaml", []byte("{apiVersion: v1, kind: Secret, metadata: {name: a}}"), 0o600))
		for _, line := range slices.Sorted(maps.Keys(commands)) {
			args := append(strings.Fields(line), "--no-project")
			if args[0] != "init" {
				args = append(args, s.pick("-", "app", "app/all.yaml"))
			}
			var out bytes.Buffer
			code := cli.Run(args, bytes.NewReader(content), &out, &out)
			var seen []string
			for _, match := range commands[line].FindAllStringSubmatch(out.String(), -1) {
				seen = append(seen, match[1])
			}
			namesCause := regexp.MustCompile(`hookhealth: (\S+:\d+|the input has no Kubernetes object)|"rule": "(invalid-yaml|incomplete-object)"`).Match(out.Bytes())
			if isSound || code == 0 || !namesCause {
				require.Equal(t, s.names, seen, "seed %d: %v\n%.600s\n%.2000s", seed, args, text, &out)
				require.False(t, namesCause, "seed %d: %v\n%.2000s", seed, args, &out)
			}
		}
	}
}

func TestAFileThatIsPastALimitIsNotTakenForUnrelated(t *testing.T) {
	name := filepath.Join(t.TempDir(), "all.yaml")
	require.NoError(t, os.WriteFile(name, nil, 0o600))
	require.NoError(t, os.Truncate(name, 1<<30))
	for _, command := range []string{"lint", "plan", "eval", "compare"} {
		var stderr strings.Builder
		assert.Equal(t, 2, cli.Run([]string{command, "--no-project", filepath.Dir(name)}, nil, io.Discard, &stderr))
		assert.Contains(t, stderr.String(), "all.yaml:1: the document is larger than the limit of 16 MiB")
	}
}

func TestDataWithTooManyValuesIsRefusedOnlyIfItMayMatter(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "a.yaml"), []byte("{apiVersion: v1, kind: Secret, metadata: {name: a}}"), 0o600))
	for head, want := range map[string]int{`{`: 0, `{"apiVersion": "v1", "kind": "ConfigMap",`: 2} {
		text := head + `"points": [` + strings.Repeat("0,", 600_000) + "0]}"
		require.NoError(t, os.WriteFile(filepath.Join(folder, "data.json"), []byte(text), 0o600))
		for _, command := range []string{"lint", "plan"} {
			assert.Equal(t, want, cli.Run([]string{command, "--no-project", folder}, nil, io.Discard, io.Discard), command+" "+head)
		}
	}
}

func TestTheAdviceOnAFileThatIsNotYAMLWorksWhateverEndsItsLines(t *testing.T) {
	name := filepath.Join(t.TempDir(), "cm.yaml")
	lintFolder := func(text string) (int, string) {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
		var out strings.Builder
		return cli.Run([]string{"lint", "--no-project", filepath.Dir(name)}, nil, &out, &out), out.String()
	}
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := "apiVersion: v1" + end + "kind: Service" + end + "metadata:\n\tname: web" + end
		code, out := lintFolder(text)
		assert.Equal(t, 1, code)
		assert.Contains(t, out, name+" cannot be used [invalid-yaml]\n  fix: indent with spaces, not tabs")
		code, out = lintFolder(strings.ReplaceAll(text, "\t", "  "))
		assert.Zero(t, code, out)
	}
}
