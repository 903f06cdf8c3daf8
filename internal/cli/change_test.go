package cli_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
)

type files = gitrepo.Files

// app syncs the folder of its own name to the namespace of that name.
func app(name, policy, metadata string) string {
	return fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s, %s}, spec: {project: default,
  source: {repoURL: %q, path: %[1]s}, destination: {name: in-cluster, namespace: %[1]s}, syncPolicy: %[4]s}}`, name, metadata, gitrepo.URL, policy)
}

func inNamespace(app, from, to string) string {
	return strings.Replace(app, "namespace: "+from, "namespace: "+to, 1)
}

func root(policy string) string {
	return strings.Replace(inNamespace(app("root", policy, ""), "root", "argocd"), "path: root", "path: apps", 1)
}

func annotated(manifest, annotations string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {annotations: {"+annotations+"}, ", 1)
}

func wave(number int) string { return fmt.Sprintf("argocd.argoproj.io/sync-wave: '%d'", number) }

func configMap(name, value string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %q}, data: {value: %q}}", name, value)
}

func secret(name, value string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {value: %q}}", name, value)
}

func claim(name, annotations string) string {
	return annotated(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: `+name+`},
  spec: {storageClassName: standard, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`, annotations)
}

func deployment(label, annotations string) string {
	return annotated(fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web},
  spec: {selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: a, image: a}]}}}}`,
		label), annotations)
}

func job(tag, annotations, secret string) string {
	if secret != "" {
		secret = "{secretRef: {name: " + secret + "}}"
	}
	return annotated(`{apiVersion: batch/v1, kind: Job, metadata: {name: migrate},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:`+tag+`", envFrom: [`+secret+`]}]}}}}`, annotations)
}

// shop moves the test into a repository whose root holds the Application web.
func shop(t *testing.T, more files) gitrepo.Repo {
	all := files{
		".hookhealth.yaml": "{argocdVersion: '3.6', apps: {roots: [root.yaml]}}", "root.yaml": root(prunes),
		"apps/web.yaml": app("web", prunes, ""), "web/settings.yaml": configMap("settings", "1"),
	}
	maps.Copy(all, more)
	repo := gitrepo.New(t, all)
	t.Chdir(repo.Dir)
	return repo
}

type outcome struct {
	code           int
	stdout, stderr string
}

func run(args ...string) outcome { return runOnline(append(args, "--offline")...) }

func runOnline(args ...string) outcome {
	var stdout, stderr strings.Builder
	code := cli.Run(args, nil, &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// A plan has the fields of the JSON that the manual shows.
type plan struct {
	Applications []struct {
		Name, Change                    string
		Syncs                           bool
		Created, Updated, Pruned, Hooks []string
		Steps                           []struct{ Phase string }
	}
	Findings []finding.Finding
}

func planned(t *testing.T, args ...string) (p plan) {
	t.Helper()
	got := run(append([]string{"plan", "-o", "json"}, args...)...)
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &p), got.stderr)
	return p
}

func (p plan) failures() string {
	var failures []string
	for _, f := range p.Findings {
		if f.Severity != finding.Note {
			failures = append(failures, string(f.Severity)+" "+f.Rule)
		}
	}
	slices.Sort(failures)
	return strings.Join(failures, "; ")
}

func TestThePlanOfAChangeAsJSON(t *testing.T) {
	repo := shop(t, files{
		"web/old.yaml": configMap("old", "1"), "web/job.yaml": job("1", preSync, ""),
		"apps/db.yaml": app("db", prunes, cascades), "db/a.yaml": configMap("a", "1"),
	})
	repo.Commit("Change", files{
		"web/old.yaml": "", "web/new.yaml": configMap("new", "1"), "web/settings.yaml": configMap("settings", "2"),
		"apps/db.yaml": "", "apps/tools.yaml": app("tools", "{}", ""), "tools/a.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: tools}}",
	})
	// What main has gained since is no part of the change.
	repo.Git("switch", "main")
	repo.Commit("Go on", files{"web/data.yaml": claim("data", "")})
	repo.Git("switch", "topic")

	assert.Equal(t, "["+
		"{root changed true [Application/argocd/tools] [] [Application/argocd/db] [] [{Sync}]} "+
		"{tools added false [Namespace/tools] [] [] [] [{Sync}]} "+
		"{web changed true [ConfigMap/web/new] [ConfigMap/web/settings] [ConfigMap/web/old] [Job/web/migrate] [{PreSync} {Sync}]} "+
		"{db removed false [] [] [ConfigMap/db/a] [] [{Delete}]}]", fmt.Sprint(planned(t, "--base", "main").Applications))

	assert.Contains(t, run("plan", "--base", "main").stderr, "main has gone on")

	t.Chdir("web")
	assert.Equal(t, "[{db removed false [] [] [ConfigMap/db/a] [] [{Delete}]}]", fmt.Sprint(planned(t, "--base", "main", "--app", "db").Applications))
	assert.Contains(t, run("plan", "--base", "main", "--app", "wbe").stderr, "did you mean web?")
}

func TestAFindingCanBeAccepted(t *testing.T) {
	repo := shop(t, files{"web/a.yaml": claim("a", ""), "web/b.yaml": claim("b", ""), "web/web.yaml": deployment("a", "")})
	repo.Commit("Change", files{"web/a.yaml": "", "web/b.yaml": "", "web/web.yaml": deployment("b", "")})
	assert.Equal(t, "error data-loss; error refused-update", planned(t, "--base=main", "--accept=PersistentVolumeClaim/web/a").failures())
	assert.Empty(t, planned(t, "--base=main", "--accept=PersistentVolumeClaim/*/*,Deployment/web/web").failures())
	assert.Empty(t, planned(t, "--base=main", "--accept=Application/web").failures())
	assert.Empty(t, planned(t, "--base=main", "--accept=Application/argocd/web").failures())
	assert.Contains(t, run("plan", "--base=main", "--accept=PersistentVolumeClaim/a").stderr, "names no finding")

	trailers := regexp.MustCompile(`Hookhealth-Accept: [^"]+`).FindAllString(run("check", "--base=main").stdout, -1)
	require.Len(t, trailers, 3)
	repo.Commit("Mean it\n\n"+strings.Join(trailers, "\r\n"), nil)
	got := run("check", "--base=main")
	assert.Zero(t, got.code)
	assert.Regexp(t, `^1 of 1 changed Application will delete data. 3 findings are accepted.\n(?s:.*)note: accepted: `, got.stdout)

	repo.Commit("Add a claim", files{"web/c.yaml": claim("c", forced)})
	repo.Write(files{"web/c.yaml": strings.Replace(claim("c", forced), "standard", "fast", 1)})
	assert.Contains(t, run("plan", "--base=HEAD", "--accept=Application/web").stdout, "will delete data")
	repo.Git("restore", ".")

	// It was for that change alone.
	repo.Write(files{"web/web.yaml": deployment("c", "")})
	assert.Equal(t, "error refused-update", planned(t, "--base=HEAD").failures())
}

func TestTheBaseMustBeAtHand(t *testing.T) {
	origin := shop(t, nil)
	origin.Commit("Change", files{"web/settings.yaml": configMap("settings", "2")})
	origin.Git("config", "uploadpack.allowFilter", "true")
	clone := func(flags ...string) {
		dir := t.TempDir()
		origin.Git(slices.Concat([]string{"clone"}, flags, []string{"file://" + origin.Dir, dir})...)
		t.Chdir(dir)
	}
	for says, prepare := range map[string]func(){
		"has no revision":   func() { clone("--depth=1") },
		"too shallow":       func() { clone("--depth=1", "--no-single-branch") },
		"a partial one":     func() { clone("--filter=blob:none") },
		"no Git repository": func() { clone(); require.NoError(t, os.RemoveAll(".git")) },
	} {
		prepare()
		got := run("check", "--base", "main")
		assert.Equal(t, outcome{code: 2, stderr: got.stderr}, got)
		require.Regexp(t, "^hookhealth: .*"+says+".* with: git .*\n$", got.stderr)

		cure := exec.Command("sh", "-c", got.stderr[strings.LastIndex(got.stderr, "with: ")+len("with: "):])
		cure.Env = []string{"PATH=" + os.Getenv("PATH"), "EMAIL=test@example.com", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test"}
		out, err := cure.CombinedOutput()
		require.NoError(t, err, string(out))
		assert.Zero(t, run("check", "--base", "main").code, says)
	}
	for _, args := range [][]string{{"--base", "--help"}, {"--base="}, {"--accept=a"}, {"--base=main", "web"}, {"--base=main", "--delete"}} {
		assert.Equal(t, 2, run(append([]string{"plan"}, args...)...).code, args)
	}
}

func TestTheWorkingTreeStandsForTheBranchThatIsTheBase(t *testing.T) {
	repo := shop(t, files{"apps/web.yaml": strings.Replace(app("web", prunes, ""), "path:", "targetRevision: live, path:", 1)})
	repo.Git("update-ref", "refs/remotes/origin/live", "HEAD")
	repo.Write(files{"web/settings.yaml": configMap("settings", "2")})
	assert.Len(t, planned(t, "--base", "origin/live").Applications, 1)
	assert.Empty(t, planned(t, "--base", "main").Applications)
}

func TestAnAssumedVersionIsNamedIfItsDiffMatters(t *testing.T) {
	const mixed = "annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=false}"
	repo := shop(t, files{".hookhealth.yaml": "apps: {}", "apps/web.yaml": app("web", onServer, mixed)})
	repo.Write(files{"web/settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"})
	got := run("plan", "--base=main")
	assert.Contains(t, got.stdout, "[ineffective-change]")
	assert.Contains(t, got.stderr, "is assumed, and some older versions give a different result")
	assert.Contains(t, run("plan", "--base=main", "--argocd-version=3.4").stdout, "web  syncs: updates")
}

func TestAForkDoesNotPassForUnchanged(t *testing.T) {
	shop(t, nil).Git("remote", "set-url", "origin", "https://git.example.com/fork.git")
	assert.Regexp(t, "^### .* No Application is known to take its files from this checkout.", run("plan", "--base=main", "-o", "markdown").stdout)
}

func TestARootThatIsFirstWrittenDownIsLiveAlready(t *testing.T) {
	repo := shop(t, files{".hookhealth.yaml": "", "root.yaml": "", "web/job.yaml": job("1", "argocd.argoproj.io/hook: Pre", "")})
	repo.Write(files{".hookhealth.yaml": "apps: {roots: [root.yaml]}", "root.yaml": root(prunes)})
	got := run("check", "--base", "main")
	assert.Zero(t, got.code)
	assert.Contains(t, got.stdout, "No Application changes")
	assert.Contains(t, got.stderr, "taken to be applied already")
}

func TestSubmodulesAreComparedAndOtherClonesAreNot(t *testing.T) {
	library := gitrepo.New(t, files{"data.yaml": claim("data", ""), "a.yaml": configMap("a", "1")})
	repo := shop(t, files{".hookhealth.yaml": "apps: {}", "apps/db.yaml": app("db", prunes, "")})
	repo.Git("-c", "protocol.file.allow=always", "submodule", "add", library.Dir, "db")
	repo.Commit("Add a submodule", nil)
	repo.Git("clone", gitrepo.New(t, files{"app.yaml": app("tool", prunes, "")}).Dir, "tool")
	assert.Empty(t, planned(t, "--base", "HEAD").Applications)
	repo.Write(files{"db/data.yaml": ""})
	assert.Equal(t, "error data-loss", planned(t, "--base", "HEAD").failures())
}

func TestAChangeToWhatIsNotCheckedDoesNotPass(t *testing.T) {
	repo := shop(t, files{"apps/tool.yaml": plugin(""), "tool/input.txt": "1"})
	repo.Write(files{"web/settings.yaml": configMap("settings", "2")})
	got := run("check", "--base", "main")
	assert.Zero(t, got.code)
	assert.Contains(t, got.stdout, "1 shows no sign of a change, and cannot be rendered: tool.")

	repo.Write(files{"tool/input.txt": "2"})
	got = run("check", "--base", "main")
	assert.Equal(t, 1, got.code)
	assert.Contains(t, got.stdout, "tool  is not checked: a plugin renders it")
	repo.Write(files{".hookhealth.yaml": "apps: {roots: [root.yaml], skip: [tool]}"})
	got = run("check", "--base", "main")
	assert.Zero(t, got.code)
	assert.Contains(t, got.stdout, "tool  is not checked: apps.skip names it")
}

func TestEachStepFailsOnlyOnWhatTheChangeAdds(t *testing.T) {
	check := func(kind, status string) string {
		return "{group: a.com, kind: " + kind + ", rules: [{when: has(status.ready), status: Healthy}, {status: " + status + "}]}"
	}
	fails := func(names ...string) (list string) {
		for _, name := range names {
			list += "{inputPath: testdata/" + name + ".yaml, healthStatus: {status: Degraded}}, "
		}
		return "tests: [" + list + "]"
	}
	const object = "{apiVersion: a.com/v1, kind: Queue, metadata: {name: a}}"
	repo := shop(t, files{
		".hookhealth.yaml":        "{argocdVersion: '3.6', config: cm.yaml, rules: rules, tests: checks, apps: {roots: [root.yaml]}}",
		"cm.yaml":                 "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm, labels: {app.kubernetes.io/part-of: argocd}}\ndata: {}\n",
		"rules/queue.yaml":        check("Queue", "Progressing"),
		"rules/topic.yaml":        check("Topic", "Progressing"),
		"by-hand/job.yaml":        job("1", "argocd.argoproj.io/hook: Pre", ""),
		"checks/health_test.yaml": fails("a"), "checks/testdata/a.yaml": object, "checks/testdata/b.yaml": object,
	})
	require.Regexp(t, "merge failed.*\ntest failed.*\nlint failed", run("check").stdout)

	repo.Commit("Change something else", files{"by-hand/a.yaml": configMap("a", "1")})
	got := run("check", "--base", "main")
	assert.Zero(t, got.code, got)
	assert.Regexp(t, "merge passed: it fails as it does in the base.*\ntest passed: .*\nlint passed: the base has 1 of its findings", got.stdout)
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	assert.NotContains(t, run("check", "--base=main", "-o", "github").stdout, "::error")

	repo.Write(files{
		"rules/queue.yaml": check("Queue", "Suspended"), "rules/topic.yaml": "", "rules/lease.yaml": check("Lease", "Progressing"),
		"checks/health_test.yaml": fails("a", "b"), "by-hand/a.yaml": annotated(configMap("a", "1"), "argocd.argoproj.io/sync-wave: x"),
	})
	got = run("check", "--base", "main")
	assert.Regexp(t, "merge failed.*\ntest failed.*\nlint failed", got.stdout)
	assert.NotContains(t, got.stdout, "unknown-hook")
	assert.Contains(t, got.stdout, "The change adds the health check of a.com/Lease.\n"+
		"The change alters the health check of a.com/Queue.\nThe change drops the health check of a.com/Topic.\n")
	assert.Regexp(t, "^### No Application changes. Failed: merge, test, lint.\n(?s:.*)bad-wave", run("check", "--base=main", "-o", "markdown").stdout)
	got = run("check", "--base=main", "-o", "github")
	assert.Regexp(t, "::error .*title=hookhealth merge::.*\n(::error file=checks/.*\n){2}::warning file=by-hand/.*\n$", got.stdout)
}

func TestAChangeLeavesTheCheckoutAloneAndShowsNoSecret(t *testing.T) {
	frozen := func(value string) string {
		return strings.Replace(secret("frozen", value), "stringData", "immutable: true, stringData", 1)
	}
	withPassword := func(value string) string {
		return strings.Replace(job("1", "", ""), "envFrom: []", "env: [{name: PASSWORD, value: "+value+"}]", 1)
	}
	quoting := strings.Replace(queueCRD, "message: a queue stays in its zone", `messageExpression: "'it was ' + oldSelf"`, 1)
	repo := shop(t, files{
		"web/frozen.yaml": frozen("hunter2-a"), "web/job.yaml": withPassword("hunter2-b"), "web/gone.yaml": secret("gone", "hunter2-c"),
		"web/crd.yaml": strings.ReplaceAll(quoting, "zone", "token"), "web/queue.yaml": strings.ReplaceAll(queue("hunter2-d"), "zone", "token"),
	})
	repo.Commit("Change", files{"web/frozen.yaml": frozen("hunter2-e"), "web/job.yaml": withPassword("hunter2-f")})
	repo.Write(files{"web/gone.yaml": "", "web/new.yaml": secret("new", "hunter2-g"), "web/queue.yaml": strings.ReplaceAll(queue("hunter2-h"), "zone", "token")})
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	before := everythingIn(t, repo.Dir)

	for _, line := range []string{"plan --all", "plan -o json", "plan -o markdown", "plan -o github", "check", "check -o markdown", "check -o github"} {
		got := run(append(strings.Fields(line), "--base", "main")...)
		assert.Regexp(t, `(?s)Secret/web/frozen.? changes.*Queue/web/jobs`, got.stdout, line)
		assert.NotRegexp(t, "hunter|"+base64.StdEncoding.EncodeToString([]byte("hunter")), got.stdout+got.stderr, line)
	}
	assert.Equal(t, before, everythingIn(t, repo.Dir))
	assert.Empty(t, everythingIn(t, scratch))
}

// everythingIn has the content and the time of each file, those of Git included.
func everythingIn(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	require.NoError(t, filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		content, err := os.ReadFile(name)
		all[name] = fmt.Sprint(info.ModTime(), string(content))
		return err
	}))
	return all
}

func TestTheCommentGroupsFoldsAndKeepsNamesAsText(t *testing.T) {
	const hostile = "x` @everyone </details> <img src=a> [a](b)\n# ::error::"
	before, after := files{}, files{}
	for i := range 400 {
		name := fmt.Sprint("app-", i)
		before["apps/"+name+".yaml"], before[name+"/a.yaml"] = app(name, prunes, ""), configMap("a", "1")
		if i < 100 {
			before[name+"/web.yaml"], after[name+"/web.yaml"] = deployment("a", ""), deployment("b", "")
		} else {
			before[name+"/data.yaml"], after[name+"/data.yaml"] = claim(fmt.Sprintf("%q", name+hostile), ""), ""
		}
	}
	shop(t, before).Write(after)
	summary := filepath.Join(t.TempDir(), "summary.md")
	comment := run("check", "--base", "main", "-o", "markdown", "--summary", summary).stdout

	assert.Less(t, len(comment), 65_000)
	assert.Regexp(t, "^### 100 of 400 changed Applications will fail to sync, and 300 will delete data.\n\n"+
		"- `app-0` \\(and 99 more\\) syncs, and fails: `Deployment/app-0/web` changes `spec.selector`, which", comment)
	assert.Equal(t, 1, strings.Count(comment, "`refused-update`"))
	assert.Regexp(t, `\d+ more did not fit(?s:.*)Checked 400 of 400`, comment)
	outsideCode := regexp.MustCompile("`` .*? ``|`[^`\n]*`").ReplaceAllString(comment, "")
	assert.NotRegexp(t, `@everyone|<img|\]\(|::error`, outsideCode)
	assert.Equal(t, strings.Count(outsideCode, "<details>"), strings.Count(outsideCode, "</details>"))
	written, err := os.ReadFile(summary)
	require.NoError(t, err)
	assert.Equal(t, comment, string(written))
}
