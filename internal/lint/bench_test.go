package lint_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

// rendered returns manifests of about 4 KiB each. One in ten has a finding.
func rendered(count int) []byte {
	var out bytes.Buffer
	env := strings.Repeat("            - name: SOME_SETTING\n              value: some value of it\n", 52)
	for i := range count {
		hook := "PreSync"
		if i%10 == 0 {
			hook = "PostDelete"
		}
		fmt.Fprintf(&out, `---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-%d
  annotations: {argocd.argoproj.io/hook: %s}
spec:
  ttlSecondsAfterFinished: 30
  template:
    spec:
      serviceAccountName: runner
      containers:
        - name: main
          env:
%s`, i, hook, env)
	}
	return out.Bytes()
}

func timed(f func()) float64 {
	runtime.GC()
	start := time.Now()
	f()
	return time.Since(start).Seconds()
}

// BenchmarkLint compares lint with parsing alone, and with itself on ten times
// the input. Parsing uses one core, so run it with -cpu 1 too.
func BenchmarkLint(b *testing.B) {
	small, large := string(rendered(5000)), string(rendered(50_000))
	linting := func(input string, count int) float64 {
		return timed(func() {
			require.Len(b, linttest.Findings(b, lint.Options{Disabled: []string{"only-hooks"}}, "f.yaml", input), count/10)
		})
	}
	var parsed, linted, tenfold float64
	for b.Loop() {
		for range 3 {
			parsed += timed(func() {
				for decoder := yaml.NewDecoder(strings.NewReader(small)); ; {
					if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
						return
					} else if err != nil {
						b.Fatal(err)
					}
				}
			})
			linted += linting(small, 5000)
		}
		tenfold += 3 * linting(large, 50_000)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(linted/parsed, "x-parsing")
	b.ReportMetric(tenfold/linted, "x-for-tenfold")
}
