package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// Each list has the names that hookhealth and other programs give to much the same thing.
var (
	outputNames = []string{"output", "o", "out", "format", "output-dir", "output-file", "output-format", "out-dir"}
	inputNames  = []string{"f", "file", "filename", "path", "dir", "input"}
	synonyms    = [][]string{
		{"namespace", "n", "argocd-namespace"},
		{"write", "update", "fix", "in-place"},
		{"dry-run", "check", "diff"},
		{"disable", "exclude", "skip", "ignore"},
		{"config", "values"},
		{"base", "branch", "ref", "since"},
	}
)

// flagMeant says what to write in place of a flag that a command does not take, or not with
// that value, which may be empty. It goes by the commands' own flags, so a new one needs no case here.
func flagMeant(cmd *cobra.Command, name, value string) string {
	own := cmd.Flag(name)
	if choosing := cmp.Or(flagsChoosing(cmd, name), flagsChoosing(cmd, value)); choosing != "" {
		return choosing
	}
	if advice := outputMeant(cmd, name, value); advice != "" {
		return advice
	}
	if choices := choicesOf(own); choices != nil {
		return suggest.From(value, choices)
	}
	_, takes, _ := strings.Cut(cmd.Use, " ")
	isInput := slices.Contains(inputNames, name) && looksLikePath(value)
	// As in lint -f FILE, merge --config FILE and render --app APP.
	if isInput && strings.Contains(takes, "PATH") || (isInput || name == "config") && takes == "[FILE]" || strings.EqualFold(name, takes) {
		return "give it with no flag, as in: " + cmd.CommandPath() + " " + cmp.Or(value, takes)
	}
	if isInput {
		return argumentMeant(cmd, value)
	}
	if own != nil {
		return didYouMean(described(own))
	}

	if field := projectFields[name]; field != "" && cmd.Name() == "check" {
		return fmt.Sprintf(`set %s in %s, which "hookhealth init" writes`, field, project.FileName)
	}
	advice := seeHelp(cmd)
	if like := flagsLike(cmd, name); like != nil {
		advice = didYouMean(like...)
	}
	switch owners := commandsWith(cmd, func(c *cobra.Command) bool { return c.Flag(name) != nil }); {
	case owners == "":
		return advice
	case !cmd.HasParent():
		return "put it after one of the commands " + owners
	default:
		return "it is for " + owners + "; " + advice
	}
}

// outputMeant tells a format from a place to write to. It returns "" if a flag is about neither.
func outputMeant(cmd *cobra.Command, name, value string) string {
	if !slices.Contains(outputNames, name) || value == "" || !cmd.HasParent() {
		return ""
	}
	isPlace := !strings.HasSuffix(name, "format") && !slices.Contains(formatsOf(cmd), value)
	format := cmp.Or(cmd.Flag("output"), cmd.Flag("format"))
	switch {
	case isPlace && cmd.Flag("out") != nil && !input.IsYAMLOrJSON(value):
		return didYouMean("--out " + value)
	case isPlace && cmd.Flag("write") != nil:
		// A shell would empty the file before it is read.
		return "change the file itself with --write, or save what it prints to another file with >"
	case isPlace && (format == nil || strings.ContainsAny(value, "./") || name != "o" && name != "output"):
		return "to save what it prints, end the line with > " + value
	case format == nil:
		return "there is only one format, so leave the flag out"
	}
	advice := suggest.From(value, choicesOf(format))
	if format.Name != name {
		advice = "for " + spelling(format) + ", " + advice
	}
	if others := commandsWith(cmd, func(c *cobra.Command) bool { return slices.Contains(choicesOf(c.Flag("output")), value) }); others != "" {
		advice += "; " + value + " is for " + others
	}
	return advice
}

// argumentMeant says where a word belongs that a command does not take as an argument.
func argumentMeant(cmd *cobra.Command, word string) string {
	if choosing := flagsChoosing(cmd, word); choosing != "" {
		return choosing
	}
	if flag := cmd.Flag(word); flag != nil && !looksLikePath(word) {
		return didYouMean("--" + word)
	}
	takes := []string{"REF", "APP", "KIND"}
	switch {
	case word == "true" || word == "false":
		return "join it to its flag, as in --FLAG=" + word
	case strings.Contains(cmd.Use, " "):
		return "run it once for each"
	case looksLikePath(word) && cmd.GroupID == repositoryGroup:
		return "it reads the whole repository that you are in; to judge only " + word + ", give that to lint or plan"
	case looksLikePath(word):
		takes = []string{"PATH", "DIR"}
	}
	if taking := flagsTaking(cmd, word, takes...); taking != nil {
		return didYouMean(taking...)
	}
	if cmd.GroupID == repositoryGroup {
		return "for one Application, run: hookhealth plan --app " + word
	}
	return seeHelp(cmd)
}

// flagsLike describes the flags whose names are a synonym of a name, or else a slip away from it, or else share a part with it.
func flagsLike(cmd *cobra.Command, name string) []string {
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	closest, _ := suggest.Closest(name, names)
	for _, isLike := range []func(other string) bool{
		func(other string) bool {
			return slices.ContainsFunc(synonyms, func(kin []string) bool { return slices.Contains(kin, name) && slices.Contains(kin, other) })
		},
		func(other string) bool { return other == closest },
		func(other string) bool {
			return len(name) > 1 && strings.HasPrefix(other, name) || strings.HasPrefix(name, other) ||
				strings.HasSuffix(other, "-"+name) || strings.HasSuffix(name, "-"+other)
		},
	} {
		var like []string
		for _, other := range names {
			if isLike(other) {
				like = append(like, described(cmd.Flag(other)))
			}
		}
		if like != nil {
			return like
		}
	}
	return nil
}

// flagsChoosing suggests the flags that have a word among their choices, or returns "".
func flagsChoosing(cmd *cobra.Command, word string) string {
	var lines []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if slices.Contains(choicesOf(flag), word) {
			lines = append(lines, spelling(flag)+" "+word)
		}
	})
	if lines == nil {
		return ""
	}
	return didYouMean(lines...)
}

// flagsTaking gives a word to each flag whose help calls its value by one of some names.
func flagsTaking(cmd *cobra.Command, word string, placeholders ...string) (lines []string) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if placeholder, _ := pflag.UnquoteUsage(flag); slices.Contains(placeholders, placeholder) {
			lines = append(lines, spelling(flag)+" "+word)
		}
	})
	return lines
}

// commandsWith lists those of the program's commands that pass a test.
func commandsWith(cmd *cobra.Command, passes func(*cobra.Command) bool) string {
	var names []string
	for _, other := range cmd.Root().Commands() {
		if passes(other) {
			names = append(names, other.Name())
		}
	}
	return strings.Join(names, ", ")
}

// flagNames has those of every command, and what other programs call them.
func flagNames(root *cobra.Command) []string {
	names := slices.Concat(outputNames, inputNames, slices.Concat(synonyms...), []string{"help"})
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	}
	return names
}

// formatsOf returns what -o takes in any command, and the yaml that it takes in kubectl.
func formatsOf(cmd *cobra.Command) []string {
	formats := []string{"yaml", "yml"}
	for _, other := range cmd.Root().Commands() {
		formats = append(formats, choicesOf(other.Flag("output"))...)
	}
	return formats
}

func spelling(flag *pflag.Flag) string {
	if flag.Shorthand != "" && flag.Name != "help" {
		return "-" + flag.Shorthand
	}
	return "--" + flag.Name
}

// described returns a flag with the first clause of its help.
func described(flag *pflag.Flag) string {
	placeholder, help := pflag.UnquoteUsage(flag)
	help, _, _ = strings.Cut(help, "; ")
	return fmt.Sprintf("%s (%s)", strings.TrimSpace("--"+flag.Name+" "+placeholder), help)
}

func didYouMean(choices ...string) string {
	return "did you mean " + strings.Join(choices, " or ") + "?"
}

func seeHelp(cmd *cobra.Command) string { return "see: " + cmd.CommandPath() + " --help" }
