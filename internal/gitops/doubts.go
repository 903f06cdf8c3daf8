package gitops

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// This file has the doubts about whether a walk started from the right roots.

const giveValues = "if Argo CD gives that chart other values, write the Application that does so to a file, as the root"

var moreValues = regexp.MustCompile(`(^|/)(values[^/]+|[^/]+values|values/[^/]+)\.ya?ml$`)

// rootNotes names the samples that a search has passed over, and each root chart that has more values than it was rendered with.
func (w *walk) rootNotes() (notes []string) {
	if samples := sets.List(sets.New(w.samples...).Delete(w.renderedFiles()...)); len(samples) > 0 {
		notes = append(notes, "these are taken for samples, and not for roots, unless apps.roots lists them: "+suggest.Some(samples, 3))
	}
	for _, root := range w.roots {
		if files := w.unusedValues(root); files != nil {
			notes = append(notes, fmt.Sprintf("the root %s is rendered with its default values, and not with %s; %s",
				root.Name, suggest.Some(files, 3), giveValues))
		}
	}
	return notes
}

func (w *walk) unusedValues(root *node) (files []string) {
	tree, dir := w.store.Checkout, input.PathFrom(w.Sources.Root, root.Name)
	if !tree.Has(path.Join(dir, kube.ChartFile)) {
		return nil
	}
	for _, file := range tree.Under(dir) {
		if moreValues.MatchString(strings.TrimPrefix(file, dir+"/")) {
			files = append(files, tree.Name(file))
		}
	}
	return files
}

// noteNewRoots names the files with Applications that a change adds, and that the listed roots do not lead to.
func (c *comparison) noteNewRoots() {
	if len(c.head.Roots) == 0 {
		return
	}
	reached := sets.New[string]()
	for _, n := range slices.Concat(c.head.roots, c.head.nodes) {
		reached.Insert(n.files...)
	}
	var files []string
	for _, file := range c.head.store.Checkout.Under(".") {
		if name := c.head.store.Checkout.Name(file); !c.base.store.Checkout.Has(file) && !reached.Has(name) && c.head.definesApplications(file) {
			files = append(files, name)
		}
	}
	if files != nil {
		c.head.notes = append(c.head.notes, "the change adds Applications that no root is known to lead to, in "+suggest.Some(files, 3)+
			"; to have one checked that you apply by hand, list it under apps.roots")
	}
}

func (w *walk) definesApplications(file string) bool {
	if !input.IsYAMLOrJSON(file) || input.IsSample(file) {
		return false
	}
	content, _ := w.store.Checkout.Read(file) // One that cannot be read is no manifest.
	return mayHoldApplications(file, yamlfile.Text(content))
}
