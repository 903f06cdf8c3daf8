package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheHelpFitsOnOneScreenAndStartsWithCheck(t *testing.T) {
	var help strings.Builder
	require.Zero(t, Run([]string{"--help"}, nil, &help, nil))
	assert.LessOrEqual(t, strings.Count(help.String(), "\n"), 30)
	assert.Regexp(t, `^[^:]+:\n  check `, help.String())
	for _, cmd := range rootCommand().Commands() {
		assert.Regexp(t, `(\n  |hookhealth |with |or )`+cmd.Name()+`\b`, help.String())
	}
}

func TestAFlagTakesTheSameInEveryCommand(t *testing.T) {
	takes, longNames := map[string]string{}, map[string]string{}
	same := func(seen map[string]string, key, value, where string) {
		if _, ok := seen[key]; !ok {
			seen[key] = value
		}
		assert.Equal(t, seen[key], value, "%s %s", where, key)
	}
	for _, cmd := range rootCommand().Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			placeholder, _ := pflag.UnquoteUsage(flag)
			same(takes, flag.Name, flag.Value.Type()+" "+placeholder, cmd.Name())
			if flag.Shorthand != "" {
				same(longNames, flag.Shorthand, flag.Name, cmd.Name())
			}
		})
	}
}

var (
	shellOperator = regexp.MustCompile(`\s(\|\|?|&&|;)\s|\n`)
	// afterCommand is a redirection or a comment.
	afterCommand = regexp.MustCompile(`\s(\d?>|<|#).*`)
	shellWord    = regexp.MustCompile(`(?:[^\s"']|"[^"]*"|'[^']*')+`)
	// placeholder is such as FILE, X.Y[.Z], $BASE, safe|always or three dots.
	placeholder = regexp.MustCompile(`^[A-Z][A-Z./\[\]_]*$|[$|]|^\.\.\.$`)
)

// calls returns the arguments of each hookhealth in some lines for a shell.
func calls(script string) (all [][]string) {
	for _, command := range shellOperator.Split(strings.ReplaceAll(script, "\\\n", " "), -1) {
		words := shellWord.FindAllString(afterCommand.ReplaceAllString(command, ""), -1)
		for i := range words {
			words[i] = strings.Trim(words[i], `"'`)
		}
		if len(words) > 1 && words[0] == "hookhealth" {
			all = append(all, words[1:])
		}
	}
	return all
}

// parse checks a command line without running it. A mention in a sentence may leave out
// the arguments and the flags' values.
func parse(args []string, isMention bool) error {
	root := rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	if isMention && placeholder.MatchString(args[0]) {
		return nil
	}
	cmd, rest, err := root.Find(args)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	err = cmd.Flags().ParseAll(rest, func(flag *pflag.Flag, value string) error {
		if placeholder.MatchString(value) {
			return nil
		}
		if flagLike.MatchString(value) && isMention {
			return parse([]string{cmd.Name(), value}, true)
		} else if flagLike.MatchString(value) {
			return missingValue(flag)
		}
		return cmd.Flags().Set(flag.Name, value)
	})
	if _, lacksValue := errors.AsType[*pflag.ValueRequiredError](err); err != nil && (!lacksValue || !isMention) {
		return err
	}
	if isMention && cmd.Flags().NArg() == 0 {
		return nil
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

func TestTheExamplesParse(t *testing.T) {
	for _, cmd := range rootCommand().Commands() {
		all := calls(cmd.Example)
		assert.Equal(t, cmd.GroupID != "", len(all) > 0, "%s has examples", cmd.Name())
		for _, args := range all {
			assert.NoError(t, parse(args, false), args)
		}
	}
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	codeSpan    = regexp.MustCompile("``.+?``|`([^`]+)`")
)

// faultyMentions checks the code spans of a page that call hookhealth, or have the name of a command and then a flag.
func faultyMentions(page string) (faults []string) {
	var names []string
	for _, cmd := range rootCommand().Commands() {
		names = append(names, cmd.Name())
	}
	short := regexp.MustCompile(`^(` + strings.Join(names, "|") + `) --?[a-z]`)
	for _, span := range codeSpan.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		// A span may be wrapped, and in a table its bars are escaped.
		line := strings.NewReplacer("\n", " ", `\|`, "|").Replace(span[1])
		if short.MatchString(line) {
			line = "hookhealth " + line
		}
		for _, args := range calls(line) {
			if err := parse(args, true); err != nil {
				faults = append(faults, fmt.Sprintf("%s: %v", span[0], err))
			}
		}
	}
	return faults
}

func TestTheCommandsThatTheManualMentionsParse(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range append(pages, "../../README.md", "../../examples/README.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		assert.Empty(t, faultyMentions(string(text)), page)
	}
}

func TestAFaultyMentionIsFound(t *testing.T) {
	for span, isFaulty := range map[string]bool{
		"hookhealth render": false, "plan --base --offline": false, "test --min-cover PERCENT -o json": false, "lint.paths": false,
		"hookhealth generate > a.yaml": false, "hookhealth: a note": false, "hookhealth help check": false,
		"plan --base --ofline": true, "hookhealth chek": true, "merge --wirte": true, "lint -o yaml": true, "hookhealth apps\nshop": true,
		`helm template . \| hookhealth lint --bad -`: true, "test --min-cover PERCENT --bad": true,
	} {
		assert.Equal(t, isFaulty, faultyMentions("Run `"+span+"`.") != nil, span)
	}
}
