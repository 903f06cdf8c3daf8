package ignore_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
)

func TestQueryPaths(t *testing.T) {
	for expression, want := range map[string]string{
		`.a.b`:                                  "/a/b",
		`.a["b/c"]."d e"?`:                      "/a/b~1c/d e",
		`.a[]?.b[2]`:                            "/a/[]/b/2",
		`.a[-1]`:                                "/a/[]",
		`.a[][]`:                                "/a",
		`.a[] | select(.b[].c)`:                 "/a/[]",
		`.a | .[] | select(.b) | (.c, .d[0])`:   "/a/[]/c /a/[]/d/0",
		`.a | .[keys[] | select(test("b"))].c`:  "/a",
		`.a[] | if .b then .c else .d end | .e`: "/a/[]",
		`.a as $a | .b`:                         "",
		`.. | .a?`:                              "",
		`.a[`:                                   "",
		``:                                      "",
	} {
		var pointers []string
		for _, path := range ignore.QueryPaths(expression) {
			pointers = append(pointers, ignore.Pointer(path))
		}
		assert.Equal(t, want, strings.Join(pointers, " "), expression)
	}
	assert.Len(t, ignore.QueryPaths(strings.Repeat("(.a, .b) | ", 40)+".c"), 100)
}

func TestTheCaveatNamesTheKindsThatArgoCDCMWouldFreeze(t *testing.T) {
	images := argocd.Customization{IgnoreDifferences: argocd.Ignore{JQPathExpressions: []string{".spec.template.spec.containers[].image"}}}
	assert.Empty(t, ignore.Caveat(argocd.Customizations{"apps/Deployment": images}))
	assert.Contains(t, ignore.Caveat(argocd.Customizations{"apps/Deployment": images, "a.com/B": images}), " unless it syncs a.com/B (")
}
