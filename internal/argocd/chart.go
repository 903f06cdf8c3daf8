package argocd

import (
	"regexp"
	"slices"
	"strconv"
)

// ChartName is that of argo-helm's chart for Argo CD.
const ChartName = "argo-cd"

// charts has the first version of the chart with each Argo CD, from the appVersion in its history. A
// row stands for all the releases up to the next, which behave alike, and names the last of them.
var charts = []struct {
	from     [3]int
	installs Version
}{
	{[3]int{5, 43, 0}, Version{2, 8, lastPatch}},
	{[3]int{5, 51, 0}, Version{2, 9, lastPatch}},
	{[3]int{5, 55, 0}, Version{2, 10, 9}},
	{[3]int{6, 8, 0}, Version{2, 11, 0}},
	{[3]int{6, 10, 0}, Version{2, 11, lastPatch}},
	{[3]int{7, 4, 0}, Version{2, 12, lastPatch}},
	{[3]int{7, 7, 0}, Version{2, 13, lastPatch}},
	{[3]int{7, 8, 0}, Version{2, 14, lastPatch}},
	{[3]int{7, 8, 6}, Version{2, 14, 3}},
	{[3]int{7, 8, 8}, Version{2, 14, lastPatch}},
	{[3]int{8, 0, 0}, Version{3, 0, lastPatch}},
	{[3]int{8, 3, 0}, Version{3, 1, lastPatch}},
	{[3]int{9, 1, 0}, Version{3, 2, lastPatch}},
	{[3]int{9, 4, 0}, Version{3, 3, 2}},
	{[3]int{9, 4, 10}, Version{3, 3, 4}},
	{[3]int{9, 4, 16}, Version{3, 3, lastPatch}},
	{[3]int{9, 5, 12}, Version{3, 4, lastPatch}},
	{[3]int{10, 2, 3}, Version{3, 5, lastPatch}},
	{[3]int{10, 14, 0}, Version{3, 6, lastPatch}},
	{[3]int{11, 0, 0}, Version{}},
}

// chartPattern matches a version, and a range of the patches of one minor.
var chartPattern = regexp.MustCompile(`^(~)?v?(\d+)\.(\d+)\.(\d+|[x*])$`)

// VersionOfChart returns the Argo CD that a version of the chart installs, or the zero value if that is not known.
// A range stands for its latest, and pins nothing if it is wider than a minor.
func VersionOfChart(text string) (installs Version, isPinned bool) {
	m := chartPattern.FindStringSubmatch(text)
	if m == nil {
		return Version{}, false
	}
	major, _ := strconv.Atoi(m[2])
	minor, _ := strconv.Atoi(m[3])
	patch, err := strconv.Atoi(m[4])
	if err != nil || m[1] != "" {
		patch = lastPatch
	}
	for _, row := range charts {
		if slices.Compare(row.from[:], []int{major, minor, patch}) <= 0 {
			installs = row.installs
		}
	}
	return installs, true
}
