package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/lua"
)

// ratio runs a and its peer in turns, so that both meet the same noise, and
// reports the time of a as a multiple of the peer's.
func ratio(b *testing.B, unit string, a, peer func()) {
	var spent [2]time.Duration
	for b.Loop() {
		for i, f := range []func(){a, peer} {
			start := time.Now()
			f()
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(spent[0])/float64(spent[1]), unit)
}

func builtinFixtures(b *testing.B, check health.Check) []fixture {
	source, err := generator.Compile(check)
	require.NoError(b, err)
	fixtures := readFixtures(b, filepath.Join("../testcases", string(check.GroupKind)))
	for i := range fixtures {
		fixtures[i].script = source
	}
	return fixtures
}

// inArgoCD evaluates in batches, so that each side pays for its own garbage. Argo CD
// 3.6 caches compiled scripts, and the cache is filled before the clock starts, so
// what is timed is a new VM, the conversion of the object and the run. Earlier
// versions also compile the script each time, as in withoutCache.
func inArgoCD(b *testing.B, fixtures []fixture, openLibs bool) func() {
	batch := func() {
		for i := range max(len(fixtures), 500) {
			f := fixtures[i%len(fixtures)]
			if _, err := argoEval(f.script, openLibs, f.obj); err != nil {
				b.Fatal(err)
			}
		}
	}
	batch()
	return batch
}

// scriptCacheEnabled is the switch that Argo CD keeps for its own benchmarks.
//
//go:linkname scriptCacheEnabled github.com/argoproj/argo-cd/v3/util/lua.scriptCacheEnabled
var scriptCacheEnabled bool

// withoutCache is inArgoCD as versions before 3.6 run it, compiling every time.
func withoutCache(b *testing.B, fixtures []fixture, script string) func() {
	require.True(b, scriptCacheEnabled, "the switch has moved")
	return func() {
		scriptCacheEnabled = false
		defer func() { scriptCacheEnabled = true }()
		for i := range 200 {
			if _, err := argoEval(script, false, fixtures[i%len(fixtures)].obj); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkScriptCost is what each built-in script costs Argo CD, beside one
// that only returns a constant, over the same fixtures.
func BenchmarkScriptCost(b *testing.B) {
	const constantScript = `return {status = "Healthy"}`
	for _, check := range health.Builtin() {
		_, kind := check.GroupKind.Split()
		fixtures := builtinFixtures(b, check)
		b.Run(kind+"/cached", func(b *testing.B) {
			constant := slices.Clone(fixtures)
			for i := range constant {
				constant[i].script = constantScript
			}
			ratio(b, "x-constant", inArgoCD(b, fixtures, false), inArgoCD(b, constant, false))
		})
		b.Run(kind+"/uncached", func(b *testing.B) {
			ratio(b, "x-constant", withoutCache(b, fixtures, fixtures[0].script), withoutCache(b, fixtures, constantScript))
		})
		if kind == "Job" {
			b.Run(kind+"/beside-v1", func(b *testing.B) {
				released := string(content(b, "../generator/testdata/v1/scripts/batch/Job/health.lua"))
				ratio(b, "x-v1", withoutCache(b, fixtures, fixtures[0].script), withoutCache(b, fixtures, released))
			})
		}
	}
}

// BenchmarkEval is how much faster an evaluation is here than in Argo CD's VM.
// Neither side compiles a script while it is timed.
func BenchmarkEval(b *testing.B) {
	run := func(name string, fixtures []fixture, openLibs bool) {
		b.Run(name, func(b *testing.B) {
			scripts := compileAll(b, fixtures, openLibs)
			ratio(b, "x-faster", inArgoCD(b, fixtures, openLibs), func() {
				for i := range max(len(fixtures), 500) {
					f := fixtures[i%len(fixtures)]
					if _, err := scripts[f.script].Eval(f.obj); err != nil {
						b.Fatal(err)
					}
				}
			})
		})
	}
	for _, check := range health.Builtin() {
		if _, kind := check.GroupKind.Split(); kind == "Job" || kind == "Role" {
			run(kind, builtinFixtures(b, check), false)
		}
	}
	run("corpus", readFixtures(b, corpus(b)), true)
}

func compileAll(t testing.TB, fixtures []fixture, openLibs bool) map[string]*lua.Script {
	scripts := map[string]*lua.Script{}
	for _, f := range fixtures {
		if scripts[f.script] == nil {
			script, err := lua.Compile(f.script, lua.Options{OpenLibs: openLibs})
			require.NoError(t, err, f.path)
			scripts[f.script] = script
		}
	}
	return scripts
}

// BenchmarkCorpus is the time to test all of Argo CD's own checks, counted in
// calls of its CLI on one object.
func BenchmarkCorpus(b *testing.B) {
	root := corpus(b)
	ratio(b, "argocd-calls", func() {
		// Some releases have fixtures that their own suite skips, and that fail.
		out, _ := exec.Command(binary, "test", root, "--open-libs").Output()
		require.Regexp(b, `\d{3,} passed`, string(out))
	}, func() {
		cmd := exec.Command(cluster.Env(b, "ARGOCD_BIN"), "admin", "settings", "resource-overrides", "health",
			"../testcases/batch/Job/testdata/complete.yaml", "--argocd-cm-path", "../deploy/argocd-cm.patch.yaml")
		cmd.Env = []string{"ARGOCD_BINARY_NAME=argocd", "HOME=" + b.TempDir()}
		require.Contains(b, cluster.Output(b, cmd), "Healthy")
	})
}

// BenchmarkMutate is the time of --mutate as a share of brute force's.
func BenchmarkMutate(b *testing.B) {
	root := corpus(b)
	ratio(b, "x-brute-force", func() { mutate(b, root) }, func() { bruteForce(b, root) })
}

// BenchmarkStream is the cost of eval on 100,000 documents as a multiple of its
// cost on 10,000: 10 is linear, and 1 is flat.
func BenchmarkStream(b *testing.B) {
	job, err := os.ReadFile("../testcases/batch/Job/testdata/complete.yaml")
	require.NoError(b, err)
	var peak [2]int
	run := func(side, documents int) func() {
		input := filepath.Join(b.TempDir(), "jobs.yaml")
		require.NoError(b, os.WriteFile(input, slices.Repeat(fmt.Appendf(nil, "---\n%s", job), documents), 0o600))
		return func() {
			peak[side] = max(peak[side], cluster.PeakMemoryOf(b, exec.Command(binary, "eval", "-o", "json", input)))
		}
	}
	ratio(b, "x-time", run(0, 100_000), run(1, 10_000))
	b.ReportMetric(float64(peak[0])/float64(peak[1]), "x-memory")
}
