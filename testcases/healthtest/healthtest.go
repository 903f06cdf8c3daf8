// Package healthtest runs health check fixtures from go test.
package healthtest

import (
	"testing"

	"github.com/hookhealth/hookhealth/testcases"
)

// Run makes a subtest of each fixture under paths. With options.Mutate, each
// realistic crash fails t too. It returns the report, for checks of your own
// such as a floor on coverage.
func Run(t *testing.T, options testcases.Options, paths ...string) *testcases.Report {
	t.Helper()
	report, err := testcases.Run(options, paths...)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Cases {
		t.Run(c.Name(), func(t *testing.T) {
			if !c.OK {
				t.Errorf("%s\n%s", c.Test, c.Failure())
			}
		})
	}
	for _, crash := range report.Crashes {
		if crash.Realistic {
			t.Errorf("%s: %s\n%s in %s", crash.Script, crash.Error, crash.Mutation, crash.Input)
		}
	}
	for _, note := range report.Notes {
		t.Log(note.Message)
	}
	return report
}
