package testcases_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/testcases"
)

func TestASlowFailureIsExplainedLikeAQuickOne(t *testing.T) {
	const dawdle = "local start = os.clock() while os.clock() - start < 0.11 do end\n"
	inTree(t, files{script: "print('hello')\n" + dawdle + answering("Degraded")})
	failed := run(t, testcases.Options{OpenLibs: true}).Cases[0]
	assert.Equal(t, "hello\n", failed.Printed)
	assert.Equal(t, 3, failed.Script.Line)
}
