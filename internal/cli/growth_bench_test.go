//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
)

// A folder holds the content of each file, by name.
type folder map[string]string

// numbered joins n copies of a text, with each copy's number in place of "#".
func numbered(n int, text, separator string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(copies, separator)
}

func staleCases(n int) folder {
	const entry = "- inputPath: a.yaml\n  healthStatus:\n    status: Degraded\n    message: case #\n"
	return folder{
		"example.com/Queue/health.lua":       `return {status = "Healthy", message = "Serving"}`,
		"example.com/Queue/a.yaml":           "{apiVersion: example.com/v1, kind: Queue}",
		"example.com/Queue/health_test.yaml": "tests:\n" + numbered(n, entry, ""),
	}
}

// runningWorkflow gives a Workflow of n nodes to the built-in check, which looks at each.
func runningWorkflow(n int) folder {
	const entry = "{inputPath: a.yaml, healthStatus: {status: Progressing, message: Waiting for the Workflow controller}}"
	return folder{
		"argoproj.io/Workflow/health_test.yaml": "tests: [" + entry + "]",
		"argoproj.io/Workflow/a.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nmetadata: {name: step-7}\n" +
			"status:\n  nodes:\n" + numbered(n, "    step-#: {name: step-#, type: Pod, phase: Running}\n", ""),
	}
}

// crashingWorkflow adds a script that needs every field of every node.
func crashingWorkflow(n int) folder {
	files := runningWorkflow(n)
	files["argoproj.io/Workflow/health.lua"] = `local root = obj.status.nodes[obj.metadata.name].phase
for _, node in pairs(obj.status.nodes) do
  local label = node.name .. node.type .. node.phase
end
return {status = "Progressing", message = "Waiting for the Workflow controller"}`
	return files
}

// jobsOnOneLine gives a List of n Jobs, each with a note and a finding.
func jobsOnOneLine(note string) func(n int) folder {
	job := `{"apiVersion":"batch/v1","kind":"Job","metadata":{"name":"job-#","annotations":{"note":"` + note +
		`","argocd.argoproj.io/hook":"PostDelete"}},"spec":{"ttlSecondsAfterFinished":30}}`
	return func(n int) folder {
		return folder{"jobs.json": `{"apiVersion":"v1","kind":"List","items":[` + numbered(n, job, ",") + "]}"}
	}
}

// blobOf gives a config with a script for each of n wildcards, and n more for exact kinds.
func blobOf(wildcard string) func(n int) folder {
	const script = ":\n      health.lua: |\n        return {status = \"Healthy\", message = \"#\"}\n"
	return func(n int) folder {
		return folder{"cm.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata:\n" +
			"  resource.customizations: |\n" + numbered(n, "    '"+wildcard+"'"+script+"    a.team#.io/Queue"+script, "")}
	}
}

// checksOf gives a rule file with a check for each of n wildcard groups, and n more for exact kinds.
func checksOf(group string) func(n int) folder {
	const rules = "rules: [{status: Healthy, message: 'team #'}]\n"
	return func(n int) folder {
		pair := "---\ngroup: '" + group + "'\nkind: '*'\n" + rules + "---\ngroup: a.team#.io\nkind: Queue\n" + rules
		return folder{"rules.yaml": numbered(n, pair, "")}
	}
}

// checkOf gives a rule file with one rule, and a fixture that it makes Degraded.
func checkOf(when, message, status, want string) folder {
	return folder{
		"rules.yaml": fmt.Sprintf("group: a.com\nkind: B\nrules:\n- {when: %q, messageExpression: %q, status: Degraded}\n- status: Healthy\n",
			when, message),
		"a.com/B/a.yaml":           "{apiVersion: a.com/v1, kind: B, status: {" + status + "}}",
		"a.com/B/health_test.yaml": "tests: [{inputPath: a.yaml, healthStatus: {status: Degraded, message: '" + want + "'}}]",
	}
}

func joinedErrors(n int) folder {
	return checkOf("has(status.errors)", "status.errors.join(' ')", "errors: ["+numbered(n, "error-#", ", ")+"]", numbered(n, "error-#", " "))
}

func listedPhases(n int) folder {
	return checkOf("status.phase in ["+numbered(n, "'p#'", ",")+"]", "status.phase", "phase: p7", "p7")
}

func chosenMessage(n int) folder {
	return checkOf("has(status.phase)", numbered(n, "status.phase == 'p#' ? 'm#' : ", "")+"'other'", "phase: p7", "m7")
}

// scriptOf gives a config whose script repeats a statement.
func scriptOf(statement string) func(n int) folder {
	return func(n int) folder {
		return folder{"cm.yaml": "kind: ConfigMap\ndata:\n  resource.customizations.health.a.com_B: |\n" +
			"    local hs, status = {status = 'Progressing'}, obj.status\n" + numbered(n, "    "+statement+"\n", "") + "    return hs\n"}
	}
}

// ignoredPaths gives a config and an Application that each ignore n jq paths.
func ignoredPaths(path string) func(n int) folder {
	return func(n int) folder {
		return folder{
			"cm.yaml": "kind: ConfigMap\ndata:\n  resource.customizations.ignoreDifferences.apps_Deployment: |\n" +
				"    jqPathExpressions:\n" + numbered(n, "    - "+path+"\n", ""),
			"app.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec:\n  ignoreDifferences:\n" +
				"  - group: apps\n    kind: Deployment\n    jqPathExpressions:\n" + numbered(n, "    - "+path+"\n", ""),
		}
	}
}

// ignoredTwice gives a config that lists n jq paths in the blob, and again in a key.
func ignoredTwice(n int) folder {
	list := "{jqPathExpressions: [" + numbered(n, ".f#", ", ") + "]}"
	return folder{"cm.yaml": "kind: ConfigMap\ndata:\n  resource.customizations: |\n    a.com/B: {ignoreDifferences: '" + list + "'}\n" +
		"  resource.customizations.ignoreDifferences.a.com_B: '" + list + "'\n"}
}

func ignoredByKind(n int) folder {
	const key = "  resource.customizations.ignoreDifferences.a.com_B#: 'jqPathExpressions: [.a]'\n"
	return folder{"cm.yaml": "kind: ConfigMap\ndata:\n" + numbered(n, key, "")}
}

// cpuTime is what this process has used so far. Other work on the machine changes it
// far less than it changes the time on the clock.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkGrowth is the CPU time of a command on ten times the input, as a multiple of
// its time on the input. Linear growth gives 10.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct {
		name, command string
		input         func(n int) folder
		n             int
		// prints shows that the command did the work that is to be measured.
		prints string
	}{
		{"update", "test --update", staleCases, 500, "UPDATED"},
		{"mutate", "test --mutate", runningWorkflow, 500, "found 0 crashes"},
		{"mutate with crashes", "test --mutate", crashingWorkflow, 500, "CRASH"},
		{"one line", "lint", jobsOnOneLine("plain"), 2000, "job-999"},
		{"one line with accents", "lint", jobsOnOneLine(`café https:\/\/example.com`), 2000, "job-999"},
		{"one line with an ignore comment", "lint", jobsOnOneLine("-- hookhealth:ignore shadowed"), 2000, "job-999"},
		{"wildcards in a blob", "lint", blobOf("*.team#.io/*"), 400, ""},
		{"overlapping wildcards in a blob", "lint", blobOf("*team#.*.com/*"), 400, "[overlapping-wildcards]"},
		{"wildcards in rules", "lint", checksOf("*.team#.io"), 400, "[shadowed-check]"},
		{"overlapping wildcards in rules", "lint", checksOf("*team#.*.com"), 400, "[overlapping-checks]"},
		{"join", "test --rules rules.yaml", joinedErrors, 2000, "1 passed"},
		{"in a list", "generate --rules", listedPhases, 500, "p499"},
		{"a choice", "test --rules rules.yaml", chosenMessage, 10, "1 passed"},
		{"ifs that set", "lint", scriptOf(`if status.phase == "p#" then hs.status, hs.message = "Healthy", "m#" end`), 200, "[crashes-when-new]"},
		{"ifs that return", "lint", scriptOf(`if status.f# then local m = "m#" return {status = "Healthy", message = m} end`), 200, "[crashes-when-new]"},
		{"ifs with faults", "lint", scriptOf(`if status.f# == Yes then return {status = "Helthy"} end`), 200, "[invalid-status]"},
		{"jq paths", "lint", ignoredPaths(`.spec.template.spec.containers[] | select(.name == "c#").image`), 400, ""},
		{"jq paths with faults", "lint", ignoredPaths(`/spec/field#`), 400, "[bad-jq]"},
		{"jq paths given twice", "lint", ignoredTwice, 2000, ""},
		{"jq paths of many kinds", "lint", ignoredByKind, 1000, ""},
	} {
		b.Run(shape.name, func(b *testing.B) {
			timed := func(n int) float64 {
				b.Chdir(shape.input(n).write(b))
				args := append(strings.Fields(shape.command), ".")
				var out bytes.Buffer
				runtime.GC()
				start := cpuTime(b)
				code := cli.Run(args, nil, &out, io.Discard)
				spent := cpuTime(b) - start
				require.Less(b, code, 2)
				require.Contains(b, out.String(), shape.prints)
				return spent.Seconds()
			}
			var once, tenfold float64
			for b.Loop() {
				for range 5 {
					once += timed(shape.n) / 5
				}
				tenfold += timed(10 * shape.n)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(tenfold/once, "x-for-tenfold")
		})
	}
}

// write saves the files in a new folder, and returns its path.
func (f folder) write(b *testing.B) string {
	root := b.TempDir()
	for name, content := range f {
		path := filepath.Join(root, name)
		require.NoError(b, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(b, os.WriteFile(path, []byte(content), 0o600))
	}
	return root
}
