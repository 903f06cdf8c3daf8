package ignore

import (
	"context"
	"testing"

	"github.com/itchyny/gojq"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnExpressionThatGrowsIsStopped(t *testing.T) {
	// There is no deadline here, so a slow machine gives the same result.
	ctx, stop := context.WithCancelCause(t.Context())
	go watch(ctx, stop)
	code, err := compile(`[repeat("x" * 100000)]`)
	require.NoError(t, err)
	code.RunWithContext(ctx, nil).Next()
	assert.ErrorIs(t, context.Cause(ctx), ErrTooLarge)
}

func TestTheGuardsChangeNoResult(t *testing.T) {
	input := map[string]any{"a": []any{1.0, 2.0}, "s": "x"}
	for _, program := range []string{
		`[(1, 2) * (3, 4)]`, `.s * 3`, `2 * 3 * 4 + 1`, `{a: {b: 1}} * .`, `def f: 2; f * f`, `[.a[] as $x | $x * $x]`,
		`.a[3] = 1`, `.a[] |= . * 2`, `[.b = (1, 2)]`, `.a[0] += 1 | .c //= "\(2 * 2)"`, `del(.a[] | select(. * 2 > 3))`,
		`pick(.a[1], .s)`, `fromstream(tostream)`,
		`setpath(["a", 3]; 1)`, `.a | join(", ")`, `[path(.. | select(type == "number"))]`, `[path(first(.a[]), getpath(["s"]))]`, `{(.s): [.s, @base64 "\(.s)"]}`,
	} {
		parsed, err := gojq.Parse(program)
		require.NoError(t, err)
		want, _ := parsed.Run(input).Next()
		code, err := compile(program)
		require.NoError(t, err)
		got, err := run(code, input)
		require.NoError(t, err, program)
		assert.Equal(t, want, got, program)
	}
}

func TestAValueThatIsTooLargeIsNeverBuilt(t *testing.T) {
	for _, program := range []string{
		`"x" * 2000000000`, `2000000000 * "x"`, `.[500000000] = 1`, `.[500000000] |= 1`, `setpath([500000000]; 1)`,
		`pick(.a[400000000])`, `fromstream([[400000000], 1])`,
		`("x" * 1000000) as $s | [range(5000) | ""] | join($s)`, `reduce range(40) as $i ("x"; . + .)`,
		`reduce range(40) as $i ("x"; "\(.)\(.)")`, `reduce range(40) as $i (1; [., .])`, `reduce range(40) as $i ("x"; tojson)`,
	} {
		code, err := compile(program)
		require.NoError(t, err)
		first, _ := code.Run(nil).Next()
		assert.Equal(t, ErrTooLarge, first, program)
	}
}
