package lua_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/lua"
)

func syntaxError(t *testing.T, source string) *lua.Error {
	t.Helper()
	_, err := lua.Compile(source, lua.Options{})
	failure, ok := errors.AsType[*lua.Error](err)
	require.True(t, ok, "it compiles")
	return failure
}

func TestAHabitOfAnotherLanguageGetsAdviceThatWorks(t *testing.T) {
	// Once the edits, in pairs, have followed the advice, each script leaves 2 in n.
	const start, finish = "local n, t = 1, {k = 2, ['end'] = 2}\n", "\nreturn {status = 'Healthy', message = tostring(n)}"
	for _, tt := range []struct {
		source, advice string
		line           int
		edits          []string
	}{
		{"if n != 0 then n = 2 end", "write ~= in place of !=", 1, []string{"!=", "~="}},
		{"-- a && b\r\nif 'é!' !== '//' then n = 2 end", "write ~= in place of !==", 2, []string{"!==", "~="}},
		{"if n <> 0 then n = 2 end", "write ~= in place of <>", 1, []string{"<>", "~="}},
		{"if n is not nil then n = 2 end", "write ~= in place of is not", 1, []string{"is not", "~="}},
		{"if t.x is nil then n = 2 end", "write == in place of is", 1, []string{" is ", " == "}},
		{"if n === 1 then n = 2 end", "write == in place of ===", 1, []string{"===", "=="}},
		{"if t &&\n n then n = 2 end", "write the word and in place of &&", 1, []string{"&&", "and"}},
		{"n = t.x || 2", "write the word or in place of ||", 1, []string{"||", "or"}},
		{"n = t.x ?? 2", "write the word or in place of ??", 1, []string{"??", "or"}},
		{"if !t.x then n = 2 end", "write the word not and a space in place of !", 1, []string{"!", "not "}},
		{"n = t?.k", "write (a or {}).b in place of a?.b", 1, []string{"t?.k", "(t or {}).k"}},
		{"n = n > 0 ? 2 : 3", "write (test) and a or b", 1, []string{"n > 0 ? 2 : 3", "(n > 0) and 2 or 3"}},
		{"n += 1", "write a = a + (b) in place of a += b", 1, []string{"+= 1", "= n + (1)"}},
		{"n -= 1 - 2", "write a = a - (b) in place of a -= b", 1, []string{"-= 1 - 2", "= n - (1 - 2)"}},
		{"n = ''\nn ..= 2", "write a = a .. (b) in place of a ..= b", 2, []string{"..= 2", "= n .. (2)"}},
		{"n++", "write a = a + 1 in place of a++", 1, []string{"++", " = n + 1"}},
		{"m := 2 n = m", "write local m = in place of m :=", 1, []string{"m :=", "local m ="}},
		{"const m = 2 n = m", "write the word local in place of const", 1, []string{"const", "local"}},
		{"def f() n = 2 end f()", "write the word function in place of def", 1, []string{"def", "function"}},
		{"n = 2\n  // it's two", "start a comment with -- in place of //", 2, []string{"//", "--"}},
		{"do // two\nn = 2 end", "start a comment with -- in place of //", 1, []string{"//", "--"}},
		{"n = 5 // 2", "write (a - a % b) / b", 1, []string{"5 // 2", "(5 - 5 % 2) / 2"}},
		{"n = 2 #two", "start a comment with -- in place of #", 1, []string{"#", "--"}},
		{"n = #{\n  # the first\n  1, 2}", "start a comment with -- in place of #", 2, []string{"# ", "-- "}},
		{"n = 2 /* a\nb */", "between --[[ and ]]", 1, []string{"/*", "--[[", "*/", "]]"}},
		{"if t.x then n = 3\nelif t.k then n = 2 end", "write elseif in place of elif", 2, []string{"elif", "elseif"}},
		{"if t.x then return {}\nelif t.k then n = 2 end", "write elseif in place of elif", 2, []string{"elif", "elseif"}},
		{"if t.x then n = 3\nelsif (t.k) then n = 2 end", "write elseif in place of elsif", 2, []string{"elsif", "elseif"}},
		{"if t.x then\nelse if t.y then\nelse if t.k then n = 2\nend", "each else if", 3, []string{"else if", "elseif"}},
		{"if t then\n  if t.x then\n  else if t.k then n = 2\n  end\nelse\nend", "each else if", 3, []string{"else if", "elseif"}},
		{"if t then\n  if t.x then\n  else if t.k then n = 2\n  end\nend", "each else if", 3, []string{"else if", "elseif"}},
		{"if t then n = 2\nfi", "write the word end in place of fi", 2, []string{"fi", "end"}},
		{
			"for i = 2, 3 do\nif i == 3 then continue end n = i\nend", "an if with the opposite condition", 2,
			[]string{"== 3 then continue end n = i", "~= 3 then n = i end"},
		},
		{"if (t.k) {\n  t.x = 1 n = 2\n}", "write if ... then", 1, []string{"{", "then", "}", "end"}},
		{"if n == 1 {\n  n = 2\n}", "write if ... then", 1, []string{"{", "then", "}", "end"}},
		{"if t.k:\n  n = 2", "write if ... then", 1, []string{":", " then", "2", "2 end"}},
		{"if t.x then else: n = 2 end", "write if ... then", 1, []string{":", ""}},
		{"for _, v in ipairs({2}):\n  n = v", "between do and end", 1, []string{":", " do", "= v", "= v end"}},
		{"function f() {\n n = 2\n} f()", "close a function with end", 1, []string{"{", "", "}", "end"}},
		{"if n = 1 then n = 2 end", "write == in place of =", 1, []string{"n = 1", "n == 1"}},
		{"if t and\n  t.k = 2 then n = 2 end", "write == in place of =", 2, []string{"k =", "k =="}},
		{"local is = t.k = 2 n = is and 2", "write == in place of =", 1, []string{"k =", "k =="}},
		{"if t and\n  t.k:\n  n = 2", "write if ... then", 2, []string{":", " then", "2", "2 end"}},
		{`n = ({"k": 2}).k`, "write the key as k =", 1, []string{`"k":`, "k ="}},
		{"n = ({\n  k: 2}).k", "write k = in place of k:", 2, []string{":", " ="}},
		{"n = ({j = 1, k: t.k}).k", "write k = in place of k:", 1, []string{":", " ="}},
		{"n = #[1, 2]", "between { and }", 1, []string{"[", "{", "]", "}"}},
		{"n = t.end", `write ["end"] in place of .end`, 1, []string{".end", `["end"]`}},
		{"n = “2”", `between plain " quotes`, 1, []string{"“", `"`, "”", `"`}},
		{"n =\u00a02", "write a plain space", 1, []string{"\u00a0", " "}},
		{"if t.k -- it is set\n  n = 2\nend", "write then after the condition", 1, []string{"t.k", "t.k then"}},
		{"if t.k do n = 2 end", "write the word then in place of do", 1, []string{"do", "then"}},
		{"for i = 1, 2 then n = i end", "write the word do in place of then", 1, []string{"then", "do"}},
		{"for i = 1, 2\n n = i end", "write do before the loop's body", 1, []string{"2", "2 do"}},
	} {
		t.Run(tt.source, func(t *testing.T) {
			failure := syntaxError(t, start+tt.source+finish)
			assert.Contains(t, failure.Fix, tt.advice)
			assert.Equal(t, 1+tt.line, failure.Line)

			script, err := lua.Compile(start+strings.NewReplacer(tt.edits...).Replace(tt.source)+finish, lua.Options{})
			require.NoError(t, err)
			answer, err := script.Eval(map[string]any{})
			require.NoError(t, err)
			assert.Equal(t, "2", answer.Message)
		})
	}
}

func TestOnlyTheTokenAtFaultGetsAdvice(t *testing.T) {
	assert.Equal(t, "write the word and in place of &&", syntaxError(t, "if a && b != c then end").Fix)
	for _, source := range []string{
		`x = "a != b // elif" y`,
		"x = = 1 -- a != b",
		"x = [[\n# a && b\nelse if\n]] )",
		"-- if a {\nx = )",
		"x = 'a != b",
		"x = [[ a != b",
		"done, continue = 1, 2 )",
		"if a\n  b then end",
		"if a and\n  #b > 0 so\n  return 1 end",
		"if a => 1 then end",
		"x = {a.b = 1}",
		"x = a & b",
		"x = y = 0",
		"x = {\n  a = 1\n  b = 2}",
		"x = '‸!=' )",
		"if a then\n  if b then\n  else if c then\n  end end\nreturn 1",
		"if a then\nelse if b then\n  x = )\nend end",
		"if a then\nelse\n  if b then\nend",
	} {
		assert.Empty(t, syntaxError(t, source).Fix, source)
	}
}

func FuzzASyntaxErrorIsOnALineOfTheScript(f *testing.F) {
	for _, seed := range []string{"if a != b then end", "x = 'a\\\r\n' !", "else if", "‸", "f()\n(g)()", "--[[", "if a {\r}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := lua.Compile(source, lua.Options{})
		if failure, ok := errors.AsType[*lua.Error](err); ok && failure.Fix != "" {
			assert.Positive(t, failure.Line)
			assert.LessOrEqual(t, failure.Line, 1+strings.Count(source, "\n")+strings.Count(source, "\r"))
		}
	})
}
