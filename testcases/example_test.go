package testcases_test

import (
	"fmt"

	"github.com/hookhealth/hookhealth/testcases"
)

// This tests a tree whose one script passes its fixture, and would still crash
// on an object that has no status yet.
func ExampleRun() {
	report, err := testcases.Run(testcases.Options{Mutate: true}, "testdata")
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Passed, "passed")
	for _, crash := range report.Crashes {
		fmt.Printf("line %d, if you %s: %s\n", crash.Script.Line, crash.Mutation, crash.Error)
	}
	// Output:
	// 1 passed
	// line 1, if you remove status: attempt to index a non-table object(nil) with key 'phase'
}
