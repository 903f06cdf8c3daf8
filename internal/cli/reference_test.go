package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/testutil/golden"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const generatedFrom = "<!-- Generated from %s by \"make generate\". Do not edit. -->\n\n"

func TestTheReferenceOfCommandsIsFresh(t *testing.T) {
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	page := fmt.Sprintf(generatedFrom, "the help in internal/cli") + "# Commands\n\n" + prose(root.Long)
	var commands string
	for _, cmd := range root.Commands() {
		if cmd.IsAdditionalHelpTopicCommand() {
			page += "\n## " + cmd.Short + "\n\n" + prose(cmd.Long)
		} else {
			commands += commandSection(cmd)
		}
	}
	golden.Check(t, "../../docs/reference/commands.md", page+commands)
}

func commandSection(cmd *cobra.Command) string {
	text := "\n## " + cmd.CommandPath() + "\n\n" + prose(cmp.Or(cmd.Long, cmd.Short+"."))
	usages := []string{cmd.UseLine()}
	if cmd.HasSubCommands() {
		usages = nil
		for _, sub := range cmd.Commands() {
			usages = append(usages, sub.CommandPath())
		}
	}
	text += "\n```\n" + strings.Join(usages, "\n") + "\n```\n"
	if cmd.HasExample() {
		text += "\nExamples:\n\n```\n" + strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n")[1:] + "\n```\n"
	}
	if cmd.HasAvailableFlags() {
		text += "\n| Flag | Meaning | Default |\n|---|---|---|\n"
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		placeholder, help := pflag.UnquoteUsage(flag)
		name := "`" + strings.TrimSpace("--"+flag.Name+" "+placeholder) + "`"
		if flag.Shorthand != "" {
			name = "`-" + flag.Shorthand + "`, " + name
		}
		help, byDefault, _ := strings.Cut(help, " (default ")
		byDefault = strings.TrimSuffix(byDefault, ")")
		if !slices.Contains([]string{"", "false", "0", "[]"}, flag.DefValue) {
			byDefault = flag.DefValue
		}
		text += row(name, markdown(help), markdown(byDefault))
	})
	return text
}

// prose turns help into Markdown, in which an indented paragraph of two columns is a table.
func prose(help string) string {
	paragraphs := strings.Split(strings.TrimSpace(help), "\n\n")
	for i, paragraph := range paragraphs {
		paragraphs[i] = markdown(paragraph) + "\n"
		if strings.HasPrefix(paragraph, "  ") {
			paragraphs[i] = "| | Meaning |\n|---|---|\n"
			for line := range strings.Lines(paragraph) {
				name, meaning, _ := strings.Cut(strings.TrimSpace(line), "  ")
				paragraphs[i] += row("`"+name+"`", markdown(strings.TrimSpace(meaning)))
			}
		}
	}
	return strings.Join(paragraphs, "\n")
}

// typed matches a quoted command or comment, or else a flag.
var typed = regexp.MustCompile(`"([^"\n]+)"|\B(--[a-z][a-z-]*(?:=\w+)?)`)

func markdown(text string) string {
	return typed.ReplaceAllString(strings.NewReplacer("*", `\*`, "<", `\<`, "|", `\|`).Replace(text), "`$1$2`")
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func TestTheReferenceOfTheProjectFileIsFresh(t *testing.T) {
	// Unlike a map, this keeps the order of the fields.
	file, err := yamlfile.Read("../../docs/project.schema.json")
	require.NoError(t, err)
	schema := file.Roots()[0]
	flags := map[string]string{}
	for flag, field := range projectFields {
		flags[field] = "`--" + flag + "`"
	}

	page := fmt.Sprintf(generatedFrom, "docs/project.schema.json") + "# The project file\n\n" + prose(schema.Get("description").Text()) +
		"\nFor completion in an editor, use the [JSON Schema](../project.schema.json).\n\n" +
		"| Field | Meaning | Default | Flag |\n|---|---|---|---|\n"
	var addFields func(prefix string, parent *yamlfile.Node)
	addFields = func(prefix string, parent *yamlfile.Node) {
		for _, field := range parent.Get("properties").Fields() {
			name := prefix + field.Key()
			meaning, byDefault, _ := strings.Cut(field.Get("description").Text(), " The default is ")
			assert.NotEmpty(t, meaning, name)
			if slices.ContainsFunc(parent.Get("required").Items(), func(n *yamlfile.Node) bool { return n.Text() == field.Key() }) {
				byDefault = "none; it must be given"
			}
			page += row("`"+name+"`", markdown(meaning), cmp.Or(strings.TrimSuffix(byDefault, "."), "none"), flags[name])
			delete(flags, name)
			addFields(name+".", field)
			for _, form := range field.Get("anyOf").Items() {
				if definition, ok := strings.CutPrefix(form.Get("$ref").Text(), "#/definitions/"); ok {
					addFields(name+"[].", schema.Get("definitions").Get(definition))
				}
			}
		}
	}
	addFields("", schema)
	assert.Empty(t, flags, "these are no fields of the schema")
	golden.Check(t, "../../docs/reference/project.md", page)
}

func TestEachFlagThatGivesASettingHasAField(t *testing.T) {
	c := newSubcommand(&cobra.Command{}).withBundle().withLint()
	for flag := range c.origins {
		assert.Contains(t, projectFields, flag)
	}
	assert.Len(t, projectFields, len(c.origins))
}
