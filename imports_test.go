package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/hookhealth/hookhealth/"

// A pkg is a package of the program. Our own are named without the module.
type pkg struct {
	imports []string // directly
	deps    []string // directly or not
}

func packages(t *testing.T) map[string]pkg {
	const format = `{{if .Module}}{{if .Module.Main}}{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}{{end}}{{end}}`
	out, err := exec.Command("go", "list", "-deps", "-f", format, "./internal/cli").Output()
	require.NoError(t, err)
	all := map[string]pkg{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "")) {
		fields := strings.Split(line, ";")
		all[fields[0]] = pkg{imports: strings.Fields(fields[1]), deps: strings.Fields(fields[2])}
	}
	return all
}

// within reports whether a package is one of some folders, or is under one.
func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

// layers go from the bottom up. A package belongs to the last one that it is within, so a
// subfolder may be above its parent. It imports only from that layer and from those before it.
var layers = []string{
	"internal/machine", "internal/suggest", "internal/yamlfile",
	"health", "internal/kube", "health/celrules",
	"internal/argocd", "lua", "internal/argocd/ignore", "internal/argocd/argocdcm", "internal/argocd/builtin",
	"controller", "generator", "internal/cluster", "internal/eval", "testcases",
	"internal/plan", "internal/lint", "internal/gitops", "internal/report",
	"internal/project", "internal/project/command", "internal/cli",
}

func layerOf(name string) int {
	for i, layer := range slices.Backward(layers) {
		if within(name, layer) {
			return i
		}
	}
	return -1
}

func TestImportsPointOneWay(t *testing.T) {
	for name, p := range packages(t) {
		require.NotEqual(t, -1, layerOf(name), "%s is in no layer", name)
		for _, imported := range p.imports {
			assert.LessOrEqual(t, layerOf(imported), layerOf(name), "%s imports %s, which is above it", name, imported)
		}
	}
}

func TestSomeLayersDoWithoutOthers(t *testing.T) {
	all := packages(t)
	for _, rule := range []struct {
		why             string
		from, neverNeed []string
	}{
		{"the controller reads an object's status directly", []string{"controller"}, []string{"lua"}},
		{
			"a program that compiles rules links no client of Kubernetes",
			[]string{"generator"},
			[]string{"internal/kube/crd", "k8s.io/client-go"},
		},
		{
			"these are pure",
			[]string{"controller/lifecycle", "controller/workload"},
			[]string{"controller/live", "k8s.io/client-go", "sigs.k8s.io/controller-runtime"},
		},
		{"these never see a cluster", []string{"internal/lint", "internal/plan"}, []string{"controller/live", "internal/cluster"}},
	} {
		for _, folder := range rule.from {
			require.Contains(t, all, folder)
		}
		for name, p := range all {
			for _, dep := range p.deps {
				if within(name, rule.from...) && within(dep, rule.neverNeed...) {
					t.Errorf("%s needs %s, but %s", name, dep, rule.why)
				}
			}
		}
	}
}

func TestLintAndPlanReadNoFile(t *testing.T) {
	reads := regexp.MustCompile(`\b(kube\.(List|Read|Map)|yamlfile\.Read\w*|generator\.Load|builtin\.OpenSource|filepath\.(Abs|Glob|Walk\w*)|File\.Text)\(`)
	for name, p := range packages(t) {
		if !within(name, "internal/lint", "internal/plan") {
			continue
		}
		for _, imported := range p.imports {
			assert.False(t, within(imported, "os", "io", "internal/yamlfile/input"), "%s imports %s", name, imported)
		}
		files, err := filepath.Glob(name + "/*.go")
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, file := range files {
			if !strings.HasSuffix(file, "_test.go") {
				assert.Empty(t, reads.FindString(read(t, file)), file)
			}
		}
	}
}

func TestTheManualShowsEveryFolder(t *testing.T) {
	folders, err := os.ReadDir("internal")
	require.NoError(t, err)
	assert.LessOrEqual(t, len(folders), 14, "the layout must fit on one screen")
	for _, folder := range folders {
		assert.Contains(t, read(t, "docs/contributing.md"), "\n  "+folder.Name()+"/ ")
	}
}

func TestTheControllersImportsDoNotLeaveAndComeBack(t *testing.T) {
	all := packages(t)
	inController := func(name string) bool { return within(name, "controller") }
	for _, dep := range all["controller"].deps {
		if !inController(dep) && slices.ContainsFunc(all[dep].deps, inController) {
			t.Errorf("the controller needs %s, which needs a part of the controller", dep)
		}
	}
}

func TestOnlyTheCLIReadsFlags(t *testing.T) {
	for name, p := range packages(t) {
		readsFlags := slices.ContainsFunc(p.imports, func(dep string) bool { return within(dep, "github.com/spf13") })
		assert.Equal(t, name == "internal/cli", readsFlags, name)
	}
}
