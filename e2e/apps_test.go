package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// TestRepositoryScripts has the behaviour of apps that needs Helm or Kustomize.
func TestRepositoryScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/apps", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			dirs := []string{filepath.Dir(binary), filepath.Dir(cluster.Env(t, "HELM4_BIN")), cluster.Env(t, "KUBE_BIN"), env.Getenv("PATH")}
			env.Setenv("PATH", strings.Join(dirs, string(os.PathListSeparator)))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			return nil
		},
	})
}

// fleet returns a checkout of some Applications, each with its own values for one of ten charts that "helm create" makes.
func fleet(b *testing.B, size int) string {
	archive := "-- git/platform/.hookhealth.yaml --\n{argocdVersion: '3.6', apps: {roots: root.yaml}}\n" +
		strings.Replace(appFile("root", "apps", ""), "apps/root.yaml", "root.yaml", 1)
	for i := range size {
		name := fmt.Sprint("app-", i)
		archive += appFile(name, fmt.Sprint("chart-", i%10), "helm: {valueFiles: [/values/"+name+".yaml]}") +
			fmt.Sprintf("-- git/platform/values/%s.yaml --\n{replicaCount: %d, ingress: {enabled: true}}\n", name, i)
	}
	checkout := checkoutOf(b, archive)
	for i := range 10 {
		cluster.Output(b, exec.Command("helm", "create", filepath.Join(checkout, fmt.Sprint("chart-", i))))
	}
	return checkout
}

// timeCheck returns how long check takes, and the peak memory of its own process in MiB.
func timeCheck(b *testing.B, checkout string, size int) (took, peak float64) {
	var out strings.Builder
	cmd := exec.Command(binary, "check")
	cmd.Dir, cmd.Stdout = checkout, &out
	start := time.Now()
	kib := cluster.PeakMemoryOf(b, cmd)
	require.Contains(b, out.String(), fmt.Sprintf("apps passed: %d rendered", size+1))
	return time.Since(start).Seconds(), float64(kib) / 1024
}

// BenchmarkCheckOnAFleet compares check with the bare calls of Helm, one after another, and with ten times the Applications.
func BenchmarkCheckOnAFleet(b *testing.B) {
	const size = 200
	small, large := fleet(b, size), fleet(b, 10*size)
	for b.Loop() {
		start := time.Now()
		for i := range size {
			name := fmt.Sprint("app-", i)
			helm := exec.Command("helm", "template", name, fmt.Sprint("chart-", i%10), "--namespace", name, "--values", "values/"+name+".yaml")
			helm.Dir = small
			cluster.Output(b, helm)
		}
		bare := time.Since(start).Seconds()
		took, peak := timeCheck(b, small, size)
		tookLarge, peakLarge := timeCheck(b, large, 10*size)
		b.ReportMetric(took/bare, "x-bare-helm")
		b.ReportMetric(peak, "MiB")
		b.ReportMetric(tookLarge/took, "x-for-10x")
		b.ReportMetric(peakLarge, "MiB-for-10x")
	}
}
