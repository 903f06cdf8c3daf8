package script

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/lua"
)

// An exploration makes up objects that reach a script's branches. It starts from one
// that has next to nothing, and adds each field that the script looked for in vain. An
// object is built on only if it took the script somewhere new, so every field that does
// not lead to a branch is still absent there.
//
// A script is not blamed for a field that every real object has: its kind and metadata, a condition's
// type and status, and what the CRD requires or gives a default. Without a CRD, that includes the spec.
type exploration struct {
	budget
	*hints
	// bare is what every object of the kind has.
	bare map[string]any

	// runs has those that showed something new, the smaller objects first.
	runs    []run
	crashes []crash
	seen    map[string]bool
	// tried counts the objects on which each gap has been filled.
	tried map[string]int
}

// A gap is a field or an item that a script looked for and did not find.
type gap struct {
	path []string
	line int
}

const (
	// maxItems is the length up to which a list is made longer.
	maxItems = 2
	// maxDepth ends the search in a script that follows a tree down.
	maxDepth = 12
)

func gapsIn(object map[string]any, trace lua.Trace) []gap {
	var gaps []gap
	// A trace does not show which items were looked for.
	for _, path := range trace.Reads {
		if items, isList := fieldpath.At(object, path).([]any); isList && len(items) < maxItems {
			gaps = append(gaps, gap{path: append(slices.Clip(path), strconv.Itoa(len(items)))})
		}
	}
	for _, miss := range trace.Misses {
		gaps = append(gaps, gap{path: miss.Path, line: miss.Line})
	}
	return gaps
}

// A crash is a failure that comes of one missing field.
type crash struct {
	run
	// path has [fieldpath.Item] for each index.
	path []string
}

// maxTries is on how many objects a gap is filled. More than one is needed where an
// earlier test only sets a flag.
const maxTries = 3

func explore(p *program) *exploration {
	x := &exploration{budget: budget{program: p}, hints: readHints(p), seen: map[string]bool{}, tried: map[string]int{}}
	x.bare = newObject(p.GroupKind, nil, nil)
	for _, optional := range []string{"labels", "annotations"} {
		x.bare = fieldpath.Without(x.bare, []string{"metadata", optional})
	}
	// A spec that requires nothing can be left out, unless the CRD says otherwise.
	if spec := p.schema.At("spec"); !spec.IsOpen() && !slices.ContainsFunc(spec.Keys(), spec.MayInsistOn) {
		delete(x.bare, "spec")
	}
	if kinds.StartsWithStatus(p.GroupKind) {
		x.bare["status"] = emptyStatus(p.GroupKind)
	}

	x.try(x.bare, "")
	for i := 0; i < len(x.runs) && !x.isSpent(); i++ {
		x.buildOn(x.runs[i])
	}
	return x
}

func (x *exploration) buildOn(r run) {
	for _, g := range r.gaps {
		key := fmt.Sprint(g)
		if x.tried[key]++; x.tried[key] > maxTries || len(g.path) > maxDepth || !x.canHave(r.object, g.path) {
			continue
		}
		path := general(r.object, g.path)
		for _, value := range x.valuesFor(x.schema, path) {
			// A constant that only sets a flag shows nothing new until a later field is there too.
			var news string
			if slices.Contains(x.constants[hintName(path)], scalar(value)) {
				news = fmt.Sprint(g.path, value)
			}
			x.try(fieldpath.With(r.object, g.path, value), news)
		}
	}
	// A field that led to this branch may be needless for it, and yet be read in it.
	for _, path := range r.reads {
		if key := fmt.Sprint("without", path, r.lastLine); !x.seen[key] && x.isAdded(path) {
			x.seen[key] = true
			x.try(fieldpath.Without(r.object, path), "")
		}
	}
}

// scalar returns nil for a list or a map, which cannot be compared.
func scalar(value any) any {
	if t := crd.TypeOf(value); t == crd.Object || t == crd.Array {
		return nil
	}
	return value
}

// general puts [fieldpath.Item] in place of each index in a path.
func general(object map[string]any, path []string) []string {
	steps := slices.Clone(path)
	for i := range steps {
		if fieldpath.IsIndex(object, path, i) {
			steps[i] = fieldpath.Item
		}
	}
	return steps
}

func (x *exploration) isAdded(path []string) bool { return fieldpath.At(x.bare, path) == nil }

// canHave reports whether the script can ever see an object with a field.
func (x *exploration) canHave(object map[string]any, path []string) bool {
	if slices.Equal(path, []string{"metadata", "deletionTimestamp"}) {
		return x.Version.Has(argocd.DeletionMessages)
	}
	steps := general(object, path)
	parent, last := x.schema.At(steps[:len(steps)-1]...), len(path)-1
	if index, err := strconv.Atoi(path[last]); err == nil && steps[last] == fieldpath.Item {
		return parent.Allows(float64(index + 1))
	}
	return parent.Has(steps[last])
}

// mustHave reports whether the schema or a convention may forbid an object without a field.
func (x *exploration) mustHave(object map[string]any, path []string) bool {
	steps := general(object, path)
	parent, last := x.schema.At(steps[:len(steps)-1]...), len(path)-1
	if index, err := strconv.Atoi(path[last]); err == nil && steps[last] == fieldpath.Item {
		return !parent.Allows(float64(index))
	}
	return parent.MayInsistOn(steps[last]) || (isOfCondition(steps) && x.canHave(object, path))
}

// runWhole runs the script on an object, after adding the fields that it reads and that
// the object must have. Those count among the gaps, so that other values are tried.
func (x *exploration) runWhole(object map[string]any) (run, bool) {
	var filled []gap
	for !x.isSpent() {
		r := x.run(object)
		i := slices.IndexFunc(r.gaps, func(g gap) bool { return x.mustHave(object, g.path) })
		if i < 0 {
			r.gaps = append(filled, r.gaps...)
			return r, !r.wasStopped()
		}
		values := x.valuesFor(x.schema, general(object, r.gaps[i].path))
		if len(values) == 0 {
			x.isCut = true
			break
		}
		object, filled = fieldpath.With(object, r.gaps[i].path, values[0]), append(filled, r.gaps[i])
	}
	return run{}, false
}

// asNew runs the script on the object of a run, as that was when it had just been created.
func (x *exploration) asNew(r run) (run, bool) {
	// It has a budget of its own, since the search may have spent all of the first.
	again := exploration{budget: budget{program: x.program}, hints: x.hints}
	return again.runWhole(fieldpath.With(r.object, []string{"status"}, x.bare["status"]))
}

// try keeps a run if it shows something new. News, if it is not "", counts as that too.
func (x *exploration) try(object map[string]any, news string) {
	r, ok := x.runWhole(object)
	if !ok {
		return
	}
	facts := []string{news, string(r.result.Status)}
	if r.failure != nil {
		// One line can fail alike for want of either of two fields.
		missing := slices.DeleteFunc(slices.Clone(r.gaps), func(g gap) bool { return g.line != r.lastLine })
		facts = append(facts, fmt.Sprint(r.failure.Message, missing))
	}
	for _, line := range r.lines {
		facts = append(facts, strconv.Itoa(line))
	}
	for _, g := range r.gaps {
		facts = append(facts, fmt.Sprint(g))
	}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return x.seen[fact] })
	// Any other failure may come of a made-up value that no real object has.
	if len(facts) == 0 || (r.failure != nil && !causedByNil.MatchString(r.failure.Summary)) {
		return
	}
	if r.failure != nil {
		x.blame(r)
	}
	for _, fact := range facts {
		x.seen[fact] = true
	}
	x.runs = append(x.runs, r)
}

// causedByNil matches what gopher-lua says when an operand is nil, but not always only then.
var causedByNil = regexp.MustCompile(`\bnil\b|undefined|must be a number`)

// blame records the crash of a run, if one missing field is its cause.
func (x *exploration) blame(r run) {
	if x.isBrokenAt(r.failure.Line) || x.listWithHole(r.failure) != "" || x.NeedsOpenLibs(r.object, r.failure) {
		return
	}
	for _, g := range slices.Backward(r.gaps) {
		if fieldpath.At(r.object, g.path) != nil || !x.cures(r, g) {
			continue
		}
		path := general(r.object, g.path)
		isSame := func(c crash) bool { return c.failure.Line == r.failure.Line && slices.Equal(c.path, path) }
		if !slices.ContainsFunc(x.crashes, isSame) {
			x.crashes = append(x.crashes, crash{run: x.shrink(r, g), path: path})
		}
		return
	}
}

// cures reports whether some value in a gap gets a run past the statement where it failed.
func (x *exploration) cures(failed run, g gap) bool {
	// Of the items of a list, only a missing first one is blamed.
	if index, err := strconv.Atoi(g.path[len(g.path)-1]); err == nil && index > 0 {
		return false
	}
	return slices.ContainsFunc(x.valuesFor(x.schema, general(failed.object, g.path)), func(value any) bool {
		r, ok := x.runWhole(fieldpath.With(failed.object, g.path, value))
		return ok && slices.Contains(r.lines, failed.lastLine) && !failsAlike(r, failed)
	})
}

func failsAlike(a, b run) bool { return a.failure != nil && a.failure.Message == b.failure.Message }

// shrink takes away each field that a crash does not need.
func (x *exploration) shrink(failed run, cause gap) run {
	for _, path := range slices.Backward(failed.reads) {
		if !x.isAdded(path) || fieldpath.StartsWith(cause.path, path) || fieldpath.IsIndex(failed.object, path, len(path)-1) {
			continue
		}
		if fieldpath.At(failed.object, path) == nil {
			continue
		}
		r, ok := x.runWhole(fieldpath.Without(failed.object, path))
		if ok && failsAlike(r, failed) && x.cures(r, cause) {
			failed = r
		}
	}
	return failed
}
