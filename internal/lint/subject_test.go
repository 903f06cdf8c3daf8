package lint_test

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

// JSON and GitHub's annotations show no excerpt, so the message must stand alone.
func TestEveryMessageNamesItsSubject(t *testing.T) {
	for _, e := range linttest.Examples(t, "testdata") {
		for _, f := range run(t, e.Options, e.Text) {
			subjects := subjectsOf(f, strings.Split(e.Text, "\n"))
			isNamed := func(subject string) bool { return strings.Contains(f.Message, subject) }
			assert.True(t, slices.ContainsFunc(subjects, isNamed), "%s: %q names none of %q", e.Name, f.Message, subjects)
		}
	}
}

// subjectsOf returns each text that would tell the reader what a finding is about.
func subjectsOf(f finding.Finding, lines []string) []string {
	subjects := slices.Concat(keysAround(lines, f.Line), kindsNear(lines, f.Line), patchedKey(lines, f.Line))
	// Every key is in argocd-cm, so its name is enough only where there is no key.
	if len(subjects) == 0 || !strings.HasSuffix(f.Object, "/"+argocd.ConfigMapName) {
		subjects = append(subjects, namesOfObject(f)...)
	}
	return append(subjects, pathsAt(lines, f.Line)...)
}

func namesOfObject(f finding.Finding) []string {
	parts := strings.Split(f.Object, "/")
	kind, name := parts[0], parts[len(parts)-1]
	if f.Object == "" {
		return nil
	}
	return []string{f.Object, kind + " " + name, kind + "/" + name}
}

var (
	keyOfLine  = regexp.MustCompile(`^[ -]*"?([\w*/.-]+)"?[:=]`)
	literal    = regexp.MustCompile(`^ *resource\.[\w.-]+=`)
	plainWord  = regexp.MustCompile(`^[a-z]+$`)
	groupField = regexp.MustCompile(`\bgroup: "?([\w*/.-]+)`)
	kindField  = regexp.MustCompile(`\bkind: "?([\w*.-]+)`)
)

// keysAround returns the key on a line and those that it is nested in, and the kinds
// that they are for.
func keysAround(lines []string, number int) []string {
	var keys []string
	depth := len(lines[number-1]) + 1
	for _, line := range slices.Backward(lines[:number]) {
		indent := indentOf(line)
		// The key of a Kustomize literal stands level with the rest of its value.
		isOutside := indent < depth || indent == depth && literal.MatchString(line)
		if !isOutside || indent == len(line) {
			continue
		}
		depth = indent
		match := keyOfLine.FindStringSubmatch(line)
		if match == nil || plainWord.MatchString(match[1]) {
			continue
		}
		keys = append(keys, match[1])
		parsed, _ := argocd.ParseKey(match[1])
		if parsed.GroupKind != "" {
			keys = append(keys, string(parsed.GroupKind))
		}
	}
	return keys
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }

// pathsAt joins the key on a line to one around it or inside it, as in server.config.
func pathsAt(lines []string, number int) []string {
	var paths []string
	for i := max(number-1, 1); i <= number && i < len(lines); i++ {
		outer, inner := keyOfLine.FindStringSubmatch(lines[i-1]), keyOfLine.FindStringSubmatch(lines[i])
		if outer != nil && inner != nil && indentOf(lines[i-1]) < indentOf(lines[i]) {
			paths = append(paths, outer[1]+"."+inner[1])
		}
	}
	return paths
}

// patchedKey returns the key that a JSON patch sets to the value on a line.
func patchedKey(lines []string, number int) []string {
	_, pointer, ok := strings.Cut(lines[max(number-2, 0)], "path: /")
	if !ok {
		return nil
	}
	return []string{path.Base(pointer)}
}

// kindsNear returns what the fields group and kind say in the document around a line,
// unless it is a Kubernetes object, whose kind is too little to name it.
func kindsNear(lines []string, number int) []string {
	start, end := number-1, number
	for start > 0 && lines[start-1] != "---" {
		start--
	}
	for end < len(lines) && lines[end] != "---" {
		end++
	}
	document := strings.Join(lines[start:end], "\n")
	if strings.Contains(document, "apiVersion:") {
		return nil
	}
	var kinds []string
	groups := groupField.FindAllStringSubmatch(document, -1)
	for _, kind := range kindField.FindAllStringSubmatch(document, -1) {
		// These only hold the customizations, unless a rule file is for one.
		if slices.Contains([]string{"ArgoCD", "Kustomization", "Application", "ConfigMap"}, kind[1]) && !strings.HasPrefix(document, "group:") {
			continue
		}
		for _, group := range groups {
			kinds = append(kinds, group[1]+"/"+kind[1], group[1]+"_"+kind[1])
		}
		if groups == nil {
			kinds = append(kinds, kind[1])
		}
	}
	return kinds
}
