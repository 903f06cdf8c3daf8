package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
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

func TestImportsPointOneWay(t *testing.T) {
	all := packages(t)
	for _, rule := range []struct {
		why             string
		from, neverNeed []string
	}{
		{
			"health is at the bottom",
			[]string{"health"},
			[]string{"argocd", "lua", "generator", "testcases", "controller"},
		},
		{
			"argocd holds plain facts",
			[]string{"argocd"},
			[]string{"lua", "generator", "testcases", "controller", "internal/argocd/argocdcm"},
		},
		{
			"lua knows nothing of rules or ConfigMaps",
			[]string{"lua"},
			[]string{"generator", "testcases", "controller", "internal/argocd/argocdcm"},
		},
		{
			"the controller reads an object's status directly",
			[]string{"controller"},
			[]string{"lua", "generator"},
		},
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
		{
			"lint reads files, and never a cluster",
			[]string{"internal/lint"},
			[]string{"controller/live"},
		},
		{
			"findings have a package of their own",
			[]string{"internal/cluster/doctor", "internal/report"},
			[]string{"internal/lint"},
		},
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

func TestTheDiagramIsTrue(t *testing.T) {
	const page = "docs/contributing.md"
	block := regexp.MustCompile("(?s)```mermaid\n.*?```")
	want := "```mermaid\n" + diagram(packages(t)) + "```"
	if *update {
		require.NoError(t, os.WriteFile(page, []byte(block.ReplaceAllLiteralString(read(t, page), want)), 0o644))
	}
	assert.Equal(t, want, block.FindString(read(t, page)), "run make generate")
}

// diagram draws each import that no other implies. It leaves out the packages
// that import nothing of ours.
func diagram(all map[string]pkg) string {
	isOurs := func(name string) bool { return all[name].deps != nil }
	text := "flowchart TD\n"
	for _, name := range slices.Sorted(maps.Keys(all)) {
		imports := all[name].imports
		var arrows []string
		for _, target := range imports {
			isLeaf := !slices.ContainsFunc(all[target].imports, isOurs)
			isImplied := slices.ContainsFunc(imports, func(other string) bool { return slices.Contains(all[other].deps, target) })
			if !isLeaf && !isImplied {
				arrows = append(arrows, target)
			}
		}
		if arrows != nil {
			text += fmt.Sprintf("    %s --> %s\n", name, strings.Join(arrows, " & "))
		}
	}
	return text
}
