//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
)

// manyChecks returns a rule file with a check for each of count kinds, which may be a wildcard.
func manyChecks(kind string, count int) string {
	return numbered(count, `---
group: team#.example.com
kind: "`+kind+`"
ignoreDifferences: {jsonPointers: [/spec/size]}
rules:
  - {when: "status.phase == 'Failed'", status: Degraded, messageExpression: status.message}
  - {when: "status.phase == 'Ready'", status: Healthy}
  - {status: Progressing}
`, "")
}

// oneLongCheck returns a rule file whose only check has count rules.
func oneLongCheck(count int) string {
	var text strings.Builder
	text.WriteString("group: example.com\nkind: Queue\nrules:\n")
	for i := range count {
		fmt.Fprintf(&text, "  - {when: \"status.phase == 'P%d' && status.code%d > 0\", status: Degraded, messageExpression: status.message}\n", i, i%20)
	}
	return text.String() + "  - {status: Healthy}\n"
}

// BenchmarkMerge is the CPU time of generate and merge on 800 rules, as a multiple of their time on 80.
func BenchmarkMerge(b *testing.B) {
	const count = 80
	shapes := []struct {
		name  string
		rules func(count int) string
	}{
		{"kinds", func(count int) string { return manyChecks("Queue", count) }},
		{"wildcards", func(count int) string { return manyChecks("*", count) }},
		{"one check", oneLongCheck},
	}
	commands := []struct{ name, args string }{
		{"generate", "generate"},
		{"first merge", "merge empty.yaml"},
		{"check", "merge merged.yaml --prune --check"},
		{"remove", "merge merged.yaml --remove"},
	}
	for _, shape := range shapes {
		small, large := mergedFolder(b, shape.rules(count)), mergedFolder(b, shape.rules(10*count))
		for _, command := range commands {
			b.Run(shape.name+"/"+command.name, func(b *testing.B) {
				timed := func(root string) float64 {
					b.Chdir(root)
					runtime.GC()
					start := cpuTime(b)
					require.Zero(b, cli.Run(strings.Fields(command.args+" --rules rules.yaml"), nil, io.Discard, io.Discard))
					return (cpuTime(b) - start).Seconds()
				}
				var onefold, tenfold float64
				for b.Loop() {
					for range 10 {
						onefold += timed(small) / 10
					}
					tenfold += timed(large)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(tenfold/onefold, "x-for-tenfold")
			})
		}
	}
}

// mergedFolder returns a folder with the rules, and a ConfigMap before and after they are merged.
func mergedFolder(b *testing.B, rules string) string {
	root := folder{"rules.yaml": rules, "empty.yaml": emptyConfigMap, "merged.yaml": emptyConfigMap}.write(b)
	b.Chdir(root)
	var stderr bytes.Buffer
	require.Zero(b, cli.Run([]string{"merge", "merged.yaml", "--rules", "rules.yaml", "--write"}, nil, io.Discard, &stderr), &stderr)
	return root
}
