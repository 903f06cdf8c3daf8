package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

const dumpSize = 100_000

// dumpObjects returns the objects that a dump repeats, in their share of it.
func dumpObjects(b *testing.B) []map[string]any {
	var objects []map[string]any
	for _, name := range []string{"deployment", "pod", "pod", "service", "job", "database"} {
		var obj map[string]any
		require.NoError(b, yaml.Unmarshal(content(b, filepath.Join("testdata/dump", name+".yaml")), &obj))
		objects = append(objects, obj)
	}
	return objects
}

// A dumpFormat is how kubectl writes a List.
type dumpFormat struct {
	name                  string
	head, separator, tail string
	item                  func(obj map[string]any) ([]byte, error)
}

var dumpFormats = []dumpFormat{
	{
		name: "yaml",
		head: "apiVersion: v1\nitems:\n",
		tail: "kind: List\nmetadata:\n  resourceVersion: \"\"\n",
		item: func(obj map[string]any) ([]byte, error) { return yaml.Marshal([]any{obj}) },
	},
	{
		name:      "json",
		head:      "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n        ",
		separator: ",\n        ",
		tail:      "\n    ],\n    \"kind\": \"List\",\n    \"metadata\": {\n        \"resourceVersion\": \"\"\n    }\n}\n",
		item:      func(obj map[string]any) ([]byte, error) { return json.MarshalIndent(obj, "        ", "    ") },
	},
}

// write saves a dump in which each object has a name of its own, and returns its path.
func (f dumpFormat) write(b *testing.B) string {
	var items []string
	for _, obj := range dumpObjects(b) {
		item, err := f.item(obj)
		require.NoError(b, err)
		items = append(items, string(item))
	}
	file, err := os.Create(filepath.Join(b.TempDir(), "dump."+f.name))
	require.NoError(b, err)
	out := bufio.NewWriter(file)
	before := f.head
	for i := range dumpSize {
		_, err = out.WriteString(before + strings.ReplaceAll(items[i%len(items)], "NUMBER", fmt.Sprint(i)))
		require.NoError(b, err)
		before = f.separator
	}
	_, err = out.WriteString(f.tail)
	require.NoError(b, err)
	require.NoError(b, out.Flush())
	require.NoError(b, file.Close())
	return file.Name()
}

// A usage is the time that some commands took.
type usage struct{ wall, cpu time.Duration }

func (u *usage) add(cmd *exec.Cmd, start time.Time) {
	u.wall += time.Since(start)
	u.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// callArgoCD asks Argo CD's CLI about each of a dump's distinct objects, and
// returns the number of calls.
func callArgoCD(b *testing.B, spent *usage) int {
	objects := dumpObjects(b)
	for _, obj := range objects {
		text, err := yaml.Marshal(obj)
		require.NoError(b, err)
		path := filepath.Join(b.TempDir(), "object.yaml")
		require.NoError(b, os.WriteFile(path, text, 0o600))
		cmd := exec.Command(cluster.Env(b, "ARGOCD_BIN"), "admin", "settings", "resource-overrides", "health",
			path, "--argocd-cm-path", "../deploy/argocd-cm.patch.yaml")
		cmd.Env = []string{"ARGOCD_BINARY_NAME=argocd", "HOME=" + b.TempDir()}
		start := time.Now()
		cluster.Output(b, cmd)
		spent.add(cmd, start)
	}
	return len(objects)
}

// BenchmarkDump is how much faster a command reads one List of 100,000 objects than
// Argo CD's CLI would with one call for each, and its peak memory. The CLI's time
// is that of a few calls before and after, multiplied.
func BenchmarkDump(b *testing.B) {
	const rules = "testdata/dump/rules.yaml"
	for _, format := range dumpFormats {
		b.Run(format.name, func(b *testing.B) {
			path := format.write(b)
			b.Run("eval", func(b *testing.B) {
				out := besideArgoCD(b, 0, "eval", "--rules", rules, path)
				require.Equal(b, dumpSize, strings.Count(out, "/shop/"))
			})
			b.Run("compare", func(b *testing.B) {
				out := besideArgoCD(b, 1, "compare", "--rules", rules, path)
				databases := dumpSize / len(dumpObjects(b))
				require.Contains(b, out, fmt.Sprintf("%d changed, %d unchanged", databases, dumpSize-databases))
			})
		})
	}
}

// besideArgoCD reports the figures of a command on a dump, and returns its output.
func besideArgoCD(b *testing.B, exitCode int, args ...string) string {
	var ours, theirs usage
	var out bytes.Buffer
	calls, peakKiB := 0, 0
	// The first calls load the CLI from the disk.
	callArgoCD(b, new(usage))
	for b.Loop() {
		calls += callArgoCD(b, &theirs)
		out.Reset()
		cmd := exec.Command(binary, args...)
		cmd.Stdout = &out
		start := time.Now()
		peakKiB = max(peakKiB, cluster.PeakMemoryOfExit(b, cmd, exitCode))
		ours.add(cmd, start)
		calls += callArgoCD(b, &theirs)
	}
	scale := float64(b.N*dumpSize) / float64(calls)
	b.Logf("%s a run (%s of CPU), and %s a call of Argo CD's CLI (%s of CPU)",
		ours.wall/time.Duration(b.N), ours.cpu/time.Duration(b.N), theirs.wall/time.Duration(calls), theirs.cpu/time.Duration(calls))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(scale*float64(theirs.wall)/float64(ours.wall), "x-faster")
	b.ReportMetric(scale*float64(theirs.cpu)/float64(ours.cpu), "x-less-cpu")
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
	return out.String()
}
