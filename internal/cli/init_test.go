package cli_test

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
)

func TestInitSaysThatItWaitsForAnOpenPipe(t *testing.T) {
	stdin, typed := io.Pipe()
	printed, stderr := io.Pipe()
	args := []string{"init", "a.com/Queue", "--out", t.TempDir()}
	code := make(chan int, 1)
	go func() {
		code <- cli.Run(args, stdin, io.Discard, stderr)
		stderr.CloseWithError(nil)
	}()

	lines := bufio.NewReader(printed)
	first, err := lines.ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, first, "waiting for objects on standard input")

	require.NoError(t, typed.Close())
	rest, err := io.ReadAll(lines)
	require.NoError(t, err)
	assert.Contains(t, string(rest), "the fixtures are made up")
	assert.Zero(t, <-code)
}

func TestInitSaysTheSameHoweverSoonThePipeEnds(t *testing.T) {
	var stderr strings.Builder
	assert.Zero(t, cli.Run([]string{"init", "a.com/Queue", "--out", t.TempDir()}, strings.NewReader(""), io.Discard, &stderr))
	assert.Contains(t, stderr.String(), "waiting for objects on standard input")
}
