package project_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const schemaFile = "../../docs/project.schema.json"

const everyField = `
argocdVersion: 3.10
argocdSource: /src/argo-cd
config: [base.yaml, ../prod.yaml]
rules: rules
include: [Application]
exclude: [all]
merge: false
tests: []
lint:
  paths: [.]
  disable: [hook-ttl]
  admissionInstalled: yes
  keepJobs: safe
  serverSideDiff: false
apps:
  roots: root.yaml
  repositories: {"https://a.com/b.git": ../b}
  clusters: [{name: a, server: "https://a", labels: {tier: "", ready: true}}]
  skip: [old-*]
  kubeVersion: 1.30
  apiVersions: [a.com/v1]
`

// inFolder moves the test into a new folder that holds files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
	}
}

func read(t *testing.T, text string) (*project.Project, error) {
	t.Helper()
	inFolder(t, map[string]string{"infra/p.yaml": text})
	return project.Read("infra/p.yaml")
}

// settings returns the value of each setting by its name in the file, and requires that all are there.
func settings(t *testing.T, p *project.Project) map[string]string {
	t.Helper()
	values := map[string]string{
		"apps.roots": fmt.Sprint(p.Apps.Roots.Value), "apps.repositories": p.Apps.Repositories["https://a.com/b.git"].Value,
		"apps.clusters": fmt.Sprint(p.Apps.Clusters), "apps.skip": fmt.Sprint(p.Apps.Skip),
		"apps.kubeVersion": p.Apps.KubeVersion, "apps.apiVersions": fmt.Sprint(p.Apps.APIVersions),
	}
	for field, setting := range reflect.ValueOf(p.Settings).Fields() {
		if field.Name == "Apps" {
			continue
		}
		name := setting.FieldByName("Name").String()
		require.NotEmpty(t, name, field.Name)
		values[name] = filepath.ToSlash(fmt.Sprint(setting.FieldByName("Value")))
	}
	return values
}

func TestEveryFieldIsRead(t *testing.T) {
	want := map[string]string{
		"argocdVersion": "3.10", "argocdSource": "/src/argo-cd",
		"config": "[infra/base.yaml prod.yaml]", "rules": "[infra/rules]",
		"include": "[Application]", "exclude": "[all]", "merge": "false", "tests": "[]",
		"lint.paths": "[infra]", "lint.disable": "[hook-ttl]",
		"lint.admissionInstalled": "true", "lint.keepJobs": "0", "lint.serverSideDiff": "false",
		"apps.roots": "[infra/root.yaml]", "apps.repositories": "b", "apps.clusters": "[{a https://a  map[ready:true tier:] map[]}]",
		"apps.skip": "[old-*]", "apps.kubeVersion": "1.30", "apps.apiVersions": "[a.com/v1]",
	}
	for _, text := range []string{everyField, "\ufeff---\r\n# Ours." + strings.ReplaceAll(everyField, "\n", "\r\n") + "---\r\n"} {
		p, err := read(t, text)
		require.NoError(t, err)
		assert.Equal(t, want, settings(t, p))
		assert.Equal(t, p.Settings, project.Settings{}.Or(p.Settings))
	}
}

type schemaNode struct {
	Description string
	Properties  map[string]schemaNode
}

func (n schemaNode) leaves(t *testing.T, prefix string) []string {
	t.Helper()
	var names []string
	for name, child := range n.Properties {
		assert.NotEmpty(t, child.Description, name)
		if child.Properties == nil {
			names = append(names, prefix+name)
		}
		names = append(names, child.leaves(t, prefix+name+".")...)
	}
	return names
}

func TestTheSchemaHasTheFieldsOfTheType(t *testing.T) {
	content, err := os.ReadFile(schemaFile)
	require.NoError(t, err)
	var schema schemaNode
	require.NoError(t, json.Unmarshal(content, &schema))

	p, err := read(t, everyField)
	require.NoError(t, err)
	assert.ElementsMatch(t, slices.Collect(maps.Keys(settings(t, p))), schema.leaves(t, ""))
}

func TestTheSchemaAndTheReaderRefuseTheSameFiles(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	require.NoError(t, err)
	for text, want := range map[string]string{
		everyField:                       "",
		"rules:\nlint:\n":                "",
		"argocdVersion: v3.5.1":          "",
		"\nrule: [a]":                    `infra/p.yaml:2:1: unknown field "rule"; did you mean rules?`,
		"lint: {path: [a]}":              `infra/p.yaml:1:8: unknown field "lint.path"; did you mean paths?`,
		"argocdVersion: latest":          `infra/p.yaml:1:1: argocdVersion: unknown Argo CD version "latest"`,
		"argocdSource: [a]":              "infra/p.yaml:1:1: argocdSource needs a plain value",
		"config: [{file: a}]":            "infra/p.yaml:1:10: config needs a plain value",
		"tests: ['']":                    "infra/p.yaml:1:9: tests has an empty value",
		"lint: {keepJobs: never}":        "infra/p.yaml:1:8: lint.keepJobs: ",
		"lint: [apps]":                   "infra/p.yaml:1:1: lint must be a map",
		"lint: {admissionInstalled: si}": "infra/p.yaml:1:8: lint.admissionInstalled must be true or false",
		"apps:":                          "",
		"apps: {root: a}":                `infra/p.yaml:1:8: unknown field "apps.root"; did you mean roots?`,
		"apps: {clusters: [{name: a}]}":  "infra/p.yaml:1:19: each of apps.clusters needs a name and a server",
		"apps: {repositories: [a]}":      "infra/p.yaml:1:8: apps.repositories must be a map",
		"- rules":                        "infra/p.yaml:1:1: a project file must be a map",
	} {
		file, err := yamlfile.Parse("p.yaml", []byte(text))
		require.NoError(t, err)
		assert.Equal(t, want == "", schema.Validate(file.Roots()[0].Decode()) == nil, text)
		_, err = read(t, text)
		if want == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, want)
		}
	}
}

func TestNothingInTheFileIsDropped(t *testing.T) {
	for text, want := range map[string]string{
		"rules: a\nrules: b":      "infra/p.yaml:2:1: rules is given twice, on lines 1 and 2; keep one",
		"rules: a\n---\ntests: b": "infra/p.yaml:3:1: a second document",
		"config: '-'":             "infra/p.yaml:1:1: config cannot be standard input",
	} {
		_, err := read(t, text)
		require.ErrorContains(t, err, want)
	}
}

func TestFindStopsAtTheRootOfTheRepository(t *testing.T) {
	inFolder(t, map[string]string{
		".hookhealth.yaml":            "",
		"repo/.git/HEAD":              "",
		"repo/infra/.hookhealth.yaml": "",
		"repo/infra/a/b/file":         "",
		"repo/infra/submodule/.git":   "",
		"repo/other/file":             "",
		"repo/typo/.hookhealth.yml":   "",
		"plain/file":                  "",
	})
	top, err := os.Getwd()
	require.NoError(t, err)
	for dir, want := range map[string]string{
		"repo/infra":           ".hookhealth.yaml",
		"repo/infra/a/b":       "../../.hookhealth.yaml",
		"repo/infra/submodule": "",
		"repo/other":           "",
		"plain":                "../.hookhealth.yaml",
	} {
		t.Chdir(filepath.Join(top, dir))
		got, err := project.Find()
		require.NoError(t, err)
		assert.Equal(t, want, filepath.ToSlash(got), dir)
	}

	t.Chdir(filepath.Join(top, "repo/typo"))
	_, err = project.Find()
	require.ErrorContains(t, err, "rename it to .hookhealth.yaml")
}
