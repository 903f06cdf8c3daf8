package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
)

// chart returns small manifests, on which parsing hides the least. They come in fives:
// a Namespace, which has to move up, and a Deployment with what it needs.
func chart(count, waves int) []byte {
	const pod = `spec: {template: {spec: {serviceAccountName: app, containers: [{name: main, envFrom: [{secretRef: {name: app}}]}]}}}`
	kinds := []struct{ apiVersion, kind, body string }{
		{"v1", "ServiceAccount", ""},
		{"v1", "Secret", ""},
		{"v1", "Service", ""},
		{"apps/v1", "Deployment", pod},
		{"v1", "Namespace", ""},
	}
	var out bytes.Buffer
	for i := range count {
		k, team := kinds[i%len(kinds)], i/len(kinds)
		names := fmt.Sprint("name: app, namespace: team-", team)
		if k.kind == "Namespace" {
			names = fmt.Sprint("name: team-", team)
		}
		fmt.Fprintf(&out, "---\napiVersion: %s\nkind: %s\nmetadata: {%s, annotations: {argocd.argoproj.io/sync-wave: \"%d\"}}\n%s\n",
			k.apiVersion, k.kind, names, i*waves/count, k.body)
	}
	return out.Bytes()
}

// BenchmarkPlan compares plan with lint on 5,000 objects, and with itself on ten times as many.
func BenchmarkPlan(b *testing.B) {
	const count = 5000
	for _, shape := range []struct {
		name         string
		small, large []byte
	}{
		{"ten waves", chart(count, 10), chart(10*count, 10)},
		{"a wave each", chart(count, count), chart(10*count, 10*count)},
	} {
		b.Run(shape.name, func(b *testing.B) {
			timed := func(command string, input []byte) float64 {
				runtime.GC()
				start := time.Now()
				require.Zero(b, cli.Run([]string{command, "-"}, bytes.NewReader(input), io.Discard, io.Discard))
				return time.Since(start).Seconds()
			}
			var linted, planned, tenfold float64
			for b.Loop() {
				for range 5 {
					linted += timed("lint", shape.small)
					planned += timed("plan", shape.small)
				}
				tenfold += 5 * timed("plan", shape.large)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(planned/linted, "x-lint")
			b.ReportMetric(tenfold/planned, "x-for-tenfold")
		})
	}
}
