package rulefile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

func TestOneFindingStandsForTheRivalsPastTen(t *testing.T) {
	for name, c := range map[string]struct {
		folders string // of each check, the last of which is looked at
		count   int
		last    finding.Severity
	}{
		"ten are all named":          {"aaaaaaaaaa" + "a", 10, finding.Warning},
		"more in its folder":         {"bbbbbbbbbbbba" + "a", 11, finding.Warning},
		"more only in another place": {"abbbbbbbbbbbb" + "a", 11, finding.Note},
	} {
		t.Run(name, func(t *testing.T) {
			var file string
			var files []string
			for i, folder := range c.folders {
				file = fmt.Sprintf("%c/%d.yaml", folder, i)
				check := fmt.Sprintf("group: '*team%d*.example.com'\nkind: A\nrules: [{status: Healthy, message: m%d}]", i, i)
				files = append(files, file, check)
			}
			var found []finding.Finding
			for _, f := range linttest.Findings(t, lint.Options{}, files...) {
				if f.File == file && f.Rule == "overlapping-checks" {
					found = append(found, f)
				}
			}
			require.Len(t, found, c.count)
			assert.Contains(t, found[9].Message, "as *team9*.example.com/A in ")
			last := found[c.count-1]
			assert.Equal(t, c.last, last.Severity)
			assert.Equal(t, c.count > 10, strings.Contains(last.Message, "more wildcards than the 10"), last.Message)
		})
	}
}

func TestAFaultInALaterDocumentIsOnItsLineOfTheFile(t *testing.T) {
	const good = "group: a.com\nkind: A\nrules: [{status: Healthy}]\n---\n"
	for _, rule := range []string{"{status: Helthy}", "{when: 'a +', status: Healthy}, {status: Healthy}"} {
		found := linttest.Findings(t, lint.Options{}, "r.yaml", good+"group: a.com\nkind: B\nrules: ["+rule+"]\n")
		require.Len(t, found, 1, rule)
		assert.Equal(t, 7, found[0].Line, rule)
	}
}
