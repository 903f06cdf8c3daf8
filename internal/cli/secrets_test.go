package cli

import (
	"context"
	"encoding/base64"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
)

// planted matches the secret that is in every file of testdata/secrets, even if it is cut short.
var planted = regexp.MustCompile(`(?i)hunter2|8\.?675309|` + base64.StdEncoding.EncodeToString([]byte("hunter")))

// A secretRun is a command line, which is run in each of its command's formats.
type secretRun struct {
	// line may end with "< FILE". It is run for each input that matches files, in place of FILE.
	line, files string
	// code is the exit code, and shows is what the output or a new file must match, to
	// prove that the run got as far as its result.
	code  int
	shows string
	// printsFile is set for a command whose job is to print the user's files.
	printsFile bool
}

var secretRuns = []secretRun{
	{line: "version", shows: "hookhealth"},
	{line: "generate --rules rules", shows: "Database"},
	{line: "generate --rules rules --out out", shows: "Database"},

	{line: "merge FILE --check", files: "config/*", code: 1, shows: `\+  resource.customizations.health.batch_Job`},
	{line: "merge - --check --prune < FILE", files: "config/*", code: 1, shows: `\+ +- /spec/ttlSecondsAfterFinished`},
	{line: "merge FILE --write", files: "config/*", shows: "wrote"},
	{line: "merge FILE", files: "config/*", shows: "Job", printsFile: true},
	{line: "merge FILE --check", files: "overlay/*", code: 2, shows: "cannot merge"},
	{line: "check --project-file project.yaml --mutate", code: 1, shows: `(?s)cannot reach.*dead-kind.*merge failed|merge\*\* failed.*dead-kind.*cannot reach`},

	{line: "lint FILE", files: "config/*", code: 1, shows: "dead-kind"},
	{line: "lint FILE", files: "overlay/*", code: 1, shows: "dead-kind"},
	{line: "lint - < FILE", files: "apps/*", code: 1, shows: "unknown-hook|bad-wave|waits-for-later-hook"},
	{line: "lint rules", code: 1, shows: "boolean-status"},
	{line: "lint broken", code: 1, shows: "bad-value"},
	{line: "plan apps --config FILE", files: "config/*", code: 1, shows: "migrate"},
	{line: "plan apps --delete", code: 1, shows: "web"},
	{line: "apps --offline --project-file repository.yaml", code: 1, shows: `(?s)unknown-hook.*render-failed`},
	{line: "plan --offline --project-file repository.yaml --app apps", code: 1, shows: "migrate"},
	{line: "render --offline --project-file repository.yaml apps", shows: "kind: Secret", printsFile: true},

	{line: "eval live apps --config config/configmap.yaml", shows: `(?s)cannot reach.*cannot iterate.*cannot clone`},
	{line: "eval live --rules rules --explain", shows: `(?s)is missing.*cannot clone`},
	{line: "eval - --rules rules < FILE", files: "live/*", shows: "Degraded"},
	{line: "eval apps --config FILE", files: "config/*", shows: "migrate"},
	{line: "compare live apps --rules rules", code: 1, shows: "cannot reach"},
	{line: "compare live --base-config config/configmap.yaml --config config/values.yaml", code: 1, shows: "orders"},

	{line: "test checks --config config/configmap.yaml --mutate --cover", code: 1, shows: `(?s)cannot reach.*cannot iterate`},
	{line: "test checks --rules rules --mutate --cover", code: 1, shows: "cannot reach"},
	{line: "test checks --rules rules --update", code: 1, shows: "alias.yaml"},

	{line: "init a.com/Database --out out < FILE", files: "live/database*", shows: "name: orders"},
	{line: "init a.com/Database --out out --config config/configmap.yaml < FILE", files: "live/database*", shows: "name: orders"},
	{line: "init Pod --out out < live/pod.yaml", shows: "phase: Failed"},
	{line: "init Secret --out out < apps/secret.json", shows: "kind: Secret"},
	{line: "init Secret --out out < apps/flow.yaml", shows: "kind: Secret"},

	{line: "doctor --kubeconfig CLUSTER", code: 1, shows: `(?s)sync-failed.*dead-kind`},
	{line: "uninstall --kubeconfig CLUSTER --dry-run", shows: "migrate"},
	{line: "manifests --kubeconfig CLUSTER --from-cluster", shows: "argocd-version=3.5.1"},
	{line: "manifests --kubeconfig CLUSTER --from-cluster --out out", shows: "argocd-version=3.5.1"},
	{
		line:  "controller --kubeconfig CLUSTER --dry-run --leader-elect=false --metrics-bind-address=0 --health-probe-bind-address=0",
		shows: "Starting",
	},
	{line: "uninstall --kubeconfig FILE", files: "broken/[aqt]*", code: 2, shows: "kubeconfig"},
}

// readers has a command line for each way of reading a file. Each is given every input, since
// the wrong file or a broken one is the likeliest to be quoted.
var readers = []string{
	"merge FILE --check",
	"generate --rules FILE",
	"lint FILE",
	"plan FILE",
	"eval FILE",
	"eval live/pod.yaml --config FILE",
	"compare FILE",
	"init Secret --out out < FILE",
	"lint --project-file FILE",
	"test as-test",
	"test as-fixture",
}

func TestNoSecretIsShownOrSaved(t *testing.T) {
	// What Helm and Kustomize say is tested end to end.
	t.Setenv("PATH", "")
	t.Setenv("GITHUB_STEP_SUMMARY", "job-summary.md") // It is among the files that a run writes.
	inputs := readArchive(t, "inputs.txtar")
	kubeconfig := fakecluster.Serve(t, readArchive(t, "cluster.txtar"))
	for name, content := range inputs {
		require.Regexp(t, planted, content, name)
	}

	covered := map[string]bool{}
	for _, run := range secretRuns {
		covered["hookhealth "+strings.Fields(run.line)[0]] = true
		for _, file := range matching(t, inputs, run.files) {
			inEachFormat(t, strings.ReplaceAll(run.line, "FILE", file), func(t *testing.T, line string) {
				got := runAmong(t, inputs, strings.ReplaceAll(line, "CLUSTER", kubeconfig), run.shows)
				all := got.stdout + got.stderr + got.written
				assert.Equal(t, run.code, got.code, all)
				assert.Regexp(t, run.shows, all)
				if run.printsFile {
					all = got.stderr + got.written
				}
				assert.NotRegexp(t, planted, all)
			})
		}
	}
	var requireCovered func(parent *cobra.Command)
	requireCovered = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			assert.True(t, covered[cmd.CommandPath()] || cmd.IsAdditionalHelpTopicCommand(), "add %s to secretRuns", cmd.CommandPath())
			requireCovered(cmd)
		}
	}
	requireCovered(rootCommand())

	for _, file := range matching(t, inputs, "*/*") {
		files := maps.Clone(inputs)
		files["as-test/health_test.yaml"] = inputs[file]
		files["as-fixture/health_test.yaml"] = "tests: [{inputPath: ../" + file + "}]"
		t.Run(file, func(t *testing.T) {
			for _, reader := range readers {
				inEachFormat(t, strings.ReplaceAll(reader, "FILE", file), func(t *testing.T, line string) {
					got := runAmong(t, files, line, "")
					if got.code == exitBadInput {
						assert.Regexp(t, regexp.QuoteMeta(file)+"|<stdin>|as-test|no Kubernetes object|nothing to check|no object could be compared|kustomize is needed", got.stderr, "the input is not what was refused")
					}
					assert.NotRegexp(t, planted, got.stdout+got.stderr+got.written)
				})
			}
		})
	}
}

func readArchive(t *testing.T, name string) map[string]string {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "secrets", name))
	require.NoError(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// matching returns the names that match a glob, or one empty name if there is no glob.
func matching(t *testing.T, files map[string]string, glob string) []string {
	if glob == "" {
		return []string{""}
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		matches, err := path.Match(glob, name)
		require.NoError(t, err)
		return !matches
	})
	require.NotEmpty(t, names, glob)
	return names
}

// inEachFormat asks the command for its formats, so that a new one is covered at once.
func inEachFormat(t *testing.T, line string, test func(t *testing.T, line string)) {
	name, rest, _ := strings.Cut(line, " ")
	cmd, _, err := rootCommand().Find([]string{name})
	require.NoError(t, err)
	var lines []string
	for _, flag := range []string{"output", "format"} {
		if cmd.Flags().Lookup(flag) == nil {
			continue
		}
		complete, isChoice := cmd.GetFlagCompletionFunc(flag)
		require.True(t, isChoice, "%s --%s does not list its values", name, flag)
		formats, _ := complete(cmd, nil, "")
		for _, format := range formats {
			lines = append(lines, name+" --"+flag+"="+format+" "+rest)
		}
	}
	if lines == nil {
		lines = []string{line}
	}
	for _, line := range lines {
		t.Run(line, func(t *testing.T) { test(t, line) })
	}
}

// An aftermath is all that a run left. Written has the names and content of the new files.
type aftermath struct {
	code                    int
	stdout, stderr, written string
}

// runAmong runs a command line in a new folder with some files. The controller, which
// would run for ever, is stopped once its log matches until.
func runAmong(t *testing.T, files map[string]string, line, until string) aftermath {
	folder := fstest.MapFS{}
	for name, content := range files {
		folder[name] = &fstest.MapFile{Data: []byte(content)}
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", folder))

	line, piped, _ := strings.Cut(line, " < ")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var stdout strings.Builder
	stderr := &watchedLog{}
	if strings.HasPrefix(line, "controller") {
		stderr.until, stderr.stop = regexp.MustCompile(until), stop
	}
	root := rootCommand()
	root.SetArgs(strings.Fields(line))
	root.SetIn(strings.NewReader(files[piped]))
	root.SetOut(&stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err != nil {
		root.PrintErrln(err)
	}

	got := aftermath{code: exitCode(err), stdout: stdout.String(), stderr: stderr.String()}
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, isInput := files[name]; err != nil || isInput || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(name)
		got.written += name + "\n" + string(content)
		return err
	}))
	return got
}

// A watchedLog calls stop at a line that matches until, if that is set.
type watchedLog struct {
	until *regexp.Regexp
	stop  func()

	lock sync.Mutex
	text strings.Builder
}

func (l *watchedLog) Write(line []byte) (int, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.until != nil && l.until.Match(line) {
		l.stop()
	}
	return l.text.Write(line)
}

func (l *watchedLog) String() string {
	l.lock.Lock()
	defer l.lock.Unlock()
	return l.text.String()
}
