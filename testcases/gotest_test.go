package testcases_test

import (
	"testing"

	"github.com/hookhealth/hookhealth/testcases"
	"github.com/hookhealth/hookhealth/testcases/healthtest"
)

func TestHealthChecks(t *testing.T) {
	healthtest.Run(t, testcases.Options{}, "testdata")
}
