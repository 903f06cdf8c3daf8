package testcases_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/testcases"
)

// manyNodes returns a fixture with 100 nodes in a map and in a list. No two have the same
// name or size, and one in the middle has some other fields too.
func manyNodes(odd string) string {
	var inMap, inList []string
	for i := range 100 {
		node := fmt.Sprintf("{name: n%02d, size: %d, note: fine}", i, i)
		if i == 50 {
			node = "{name: n50, size: 50, " + odd + "}"
		}
		inMap, inList = append(inMap, fmt.Sprintf("n%02d: %s", i, node)), append(inList, node)
	}
	return fmt.Sprintf("{apiVersion: a.com/v1, kind: Queue, spec: {root: n40}, status: {nodes: {%s}, list: [%s]}}",
		strings.Join(inMap, ", "), strings.Join(inList, ", "))
}

func TestMutateFindsWhatOnlyOneOfManyItemsCauses(t *testing.T) {
	const eachNode = "for _, n in pairs(obj.status.nodes) do "
	for name, c := range map[string]struct{ odd, code, want string }{
		"a field of its own": {
			"wait: {reason: x}", eachNode + "local _ = n.wait and n.wait.reason .. '' end",
			"nodes.n50.wait.reason",
		},
		"a value of its own": {
			"note: fine", eachNode + "local _ = n.size == 50 and n.note .. '' end", "nodes.n50.note",
		},
		"a value that is read only once another is gone": {
			"note: fine", eachNode + "local _ = n.note or n.size == 60 and error('big') end", "nodes.n60.note",
		},
		"an item of a list": {
			"note: fine", "for _, n in ipairs(obj.status.list) do local _ = n.note or n.size == 60 and error('big') end",
			"list[60].note",
		},
		"an item that is looked up": {
			"note: fine", eachNode + "local _ = n.name end local _ = obj.status.nodes[obj.spec.root or 'n00'].size", "nodes.n40",
		},
		"an item that another names": {
			"child: n70", eachNode + "local _ = n.child and obj.status.nodes[n.child].name end", "nodes.n70",
		},
		"an item at a position": {"note: fine", "local _ = obj.status.list[31].note .. ''", "list[30].note"},
		"the only item of its sort": {
			"ready: true", "local found\n" + eachNode + "found = n.ready and n or found end local _ = found.name", "nodes.n50.ready",
		},
		"the first of many": {"note: fine", eachNode + "local _ = n.name .. '' end", "nodes.n00.name"},
	} {
		t.Run(name, func(t *testing.T) {
			inTree(t, files{script: c.code + "\n" + answering("Healthy"), fixture: manyNodes(c.odd)})
			report := run(t, testcases.Options{Mutate: true})
			assert.True(t, report.Cases[0].OK, report.Cases[0].Error)
			var mutations []string
			for _, crash := range report.Crashes {
				mutations = append(mutations, crash.Mutation)
			}
			assert.Contains(t, mutations, "remove status."+c.want)
		})
	}
}

func TestMutateReportsNothingThatOnlyAShorterFixtureCauses(t *testing.T) {
	inTree(t, files{fixture: manyNodes("note: fine"), script: `local named, all = 0, 0
for _, n in pairs(obj.status and obj.status.nodes or {}) do
  all = all + 1
  named = named + (n.name and 1 or 0)
end
assert(named >= all * 0.95)
` + answering("Healthy")})
	report := run(t, testcases.Options{Mutate: true})
	assert.True(t, report.Cases[0].OK, report.Cases[0].Error)
	assert.Empty(t, report.Crashes)
}

func TestMutateFindsTheOneOfManyItemsWhoseOrderMatters(t *testing.T) {
	inTree(t, files{fixture: manyNodes("note: late"), script: `local status = "Healthy"
for _, n in ipairs(obj.status.list) do
  status = n.note == "late" and next(n) ~= "name" and "Degraded" or status
  next(n)
end
return {status = status}`})
	reorderings := run(t, testcases.Options{Mutate: true}).Reorderings
	require.Len(t, reorderings, 1)
	assert.Equal(t, "status.list[50]", reorderings[0].Field)
}
