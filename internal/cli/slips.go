package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// execute runs a command line. Whatever part of it is refused, the error says what may have been meant.
func execute(root *cobra.Command, args []string) error {
	// Cobra adds help and completion later, so those are not found yet.
	if cmd, rest, err := root.Find(args); err == nil {
		if err := checkDashes(cmd, rest); err != nil {
			return err
		}
	}
	root.PersistentPreRunE = checkDestinations
	// The copy is never nil, which would make cobra read os.Args.
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteC()

	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed := "--" + unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			typed = "-" + letters
		}
		return unknownFlag(cmd, typed, args)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return invalidValue(cmd, invalid)
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return missingValue(missing.GetFlag())
	}
	if _, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		return fmt.Errorf("%w; %s", err, seeHelp(cmd))
	}
	if _, _, unfound := root.Find(args); err != nil && unfound != nil && cmd == root {
		return unknownCommand(root, args)
	}
	return err
}

var flagLike = regexp.MustCompile(`^--?[a-zA-Z]`)

// checkDashes refuses what pflag would misread without a word: "-namespace x" as "-n amespace x",
// and "--out --force" as a folder.
func checkDashes(cmd *cobra.Command, args []string) error {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		typed, _, hasValue := strings.Cut(arg, "=")
		name := strings.TrimLeft(typed, "-")
		if !flagLike.MatchString(typed) {
			continue
		}
		flag := cmd.Flags().Lookup(name)
		if len(typed) == 2 {
			flag = cmd.Flags().ShorthandLookup(name)
		} else if typed[1] != '-' {
			if long, isNear := suggest.Closest(name, flagNames(cmd.Root())); isNear && long[0] == name[0] {
				return unknownFlag(cmd, typed, args)
			}
		}
		if flag != nil && flag.NoOptDefVal == "" && !hasValue && i+1 < len(args) && flagLike.MatchString(args[i+1]) {
			return missingValue(flag)
		}
	}
	return nil
}

// checkDestinations refuses to create a file or a folder that is named like a format.
func checkDestinations(cmd *cobra.Command, _ []string) error {
	for _, name := range []string{"out", "summary"} {
		if !cmd.Flags().Changed(name) {
			continue
		}
		path := cmd.Flag(name).Value.String()
		// With --format scripts, a folder called scripts is meant.
		isOwnFormat := slices.Contains(choicesOf(cmd.Flag("format")), path) && !cmd.Flags().Changed("format")
		if (slices.Contains(formatsOf(cmd), path) || isOwnFormat) && !input.Exists(path) {
			return fmt.Errorf("--%s takes a path, such as ./%s, and not a format; %s", name, path, flagMeant(cmd, "output-format", path))
		}
	}
	return nil
}

func unknownCommand(root *cobra.Command, args []string) error {
	// Cobra takes the word after a flag for its value.
	word := args[slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })]
	root.SuggestionsMinimumDistance = 2
	if near := root.SuggestionsFor(word); len(near) > 0 {
		return fmt.Errorf("there is no command %q; %s", word, didYouMean(near...))
	}
	return fmt.Errorf("there is no command %q; %s", word, seeHelp(root))
}

// unknownFlag takes the flag as it was typed, and the line in which to look for its value.
func unknownFlag(cmd *cobra.Command, typed string, args []string) error {
	typed, value, _ := strings.Cut(typed, "=")
	for i, arg := range args {
		if joined, ok := strings.CutPrefix(arg, typed+"="); ok {
			value = joined
		} else if arg == typed && i+1 < len(args) && !flagLike.MatchString(args[i+1]) {
			value = args[i+1]
		}
	}
	name := strings.TrimLeft(typed, "-")
	// As in -ojson.
	if len(name) > 1 && typed[1] != '-' && slices.Contains(formatsOf(cmd), name[1:]) {
		name, value = name[:1], name[1:]
	}
	return fmt.Errorf("%s has no flag %s; %s", cmd.Name(), typed, flagMeant(cmd, name, value))
}

// valueAdvice replaces the words of Go's parsers, by the type of the flag.
var valueAdvice = map[string]string{
	"bool":        "write true or false, or the flag alone",
	"duration":    "write a time with its unit, such as 30s or 5m",
	"float64":     "write a plain number, such as 90",
	"stringSlice": "write names with commas between them, and no quotes",
}

func invalidValue(cmd *cobra.Command, err *pflag.InvalidValueError) error {
	flag, value := err.GetFlag(), err.GetValue()
	advice, isKnown := valueAdvice[flag.Value.Type()]
	switch {
	case choicesOf(flag) != nil:
		advice = flagMeant(cmd, flag.Name, value)
	case !isKnown && strings.Contains(err.Unwrap().Error(), strconv.Quote(value)):
		return fmt.Errorf("%s: %w", spelling(flag), err.Unwrap())
	case !isKnown:
		advice = err.Unwrap().Error()
	}
	return fmt.Errorf("%s cannot be %q; %s", spelling(flag), value, advice)
}

func missingValue(flag *pflag.Flag) error {
	return fmt.Errorf("%s needs a value; write %s", spelling(flag), described(flag))
}

// usage accepts from least to most arguments. A negative most sets no limit.
func usage(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		_, takes, _ := strings.Cut(cmd.Use, " ")
		switch {
		case len(args) < least:
			example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
			return fmt.Errorf("%s needs %s, as in: %s", cmd.Name(), strings.TrimSuffix(takes, "..."), example)
		case most < 0 || len(args) <= most:
			return nil
		case most == 0:
			return fmt.Errorf("%s takes no argument, and got %q; %s", cmd.Name(), args[0], argumentMeant(cmd, args[0]))
		}
		return fmt.Errorf("%s takes one %s, and also got %q; %s",
			cmd.Name(), strings.Trim(takes, "[]"), args[most], argumentMeant(cmd, args[most]))
	}
}

// looksLikePath is true of more than exists, since a path may be misspelt too.
func looksLikePath(word string) bool {
	return input.Exists(word) || input.IsYAMLOrJSON(word) || word == input.StdinPath ||
		filepath.IsAbs(word) || strings.HasPrefix(word, ".") || strings.HasSuffix(word, "/")
}
