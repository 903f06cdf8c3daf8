package deadlock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// edits lists annotations to write, each with all the objects that get it.
type edits []edit

type edit struct {
	annotations []string
	objects     []*Object
}

func (all *edits) add(o *Object, annotations []string) {
	i := slices.IndexFunc(*all, func(e edit) bool { return slices.Equal(e.annotations, annotations) })
	switch {
	case annotations == nil:
	case i < 0:
		*all = append(*all, edit{annotations, []*Object{o}})
	case !slices.Contains((*all)[i].objects, o):
		(*all)[i].objects = append((*all)[i].objects, o)
	}
}

func (all edits) words() []string {
	var words []string
	for _, e := range all {
		words = append(words, fmt.Sprintf("annotate %s with %s", listOf(namesOf(e.objects), "and"), strings.Join(e.annotations, " and ")))
	}
	return words
}

func annotate(o *Object, annotations ...string) string {
	return edits{{annotations, []*Object{o}}}.words()[0]
}

// annotationsFor returns those that take an object out of one step and into another.
func (o *Object) annotationsFor(from, to order.Step) (annotations []string) {
	if from.Compare(to) == 0 {
		return nil
	}
	if from.Phase != to.Phase {
		annotations = append(annotations, argocd.HookAnnotation+": "+o.phasesWith(from.Phase, to.Phase))
	}
	if o.Wave != to.Wave {
		annotations = append(annotations, inWave(to.Wave))
	}
	return annotations
}

func inWave(wave int) string { return fmt.Sprintf(`%s: "%d"`, argocd.SyncWaveAnnotation, wave) }

// phasesWith returns a value for Argo CD's hook annotation that has one phase in place of another, and keeps the rest.
func (o *Object) phasesWith(old, phase argocd.Phase) string {
	words := []string{string(phase)}
	for _, kept := range o.Phases {
		// Argo CD's annotation overrides Helm's for the phases of a sync, but not for those of a deletion.
		isLeftToHelm := kept.IsDelete() && !o.has(argocd.HookAnnotation, string(kept))
		if kept != old && kept != phase && !isLeftToHelm {
			words = append(words, string(kept))
		}
	}
	return strings.Join(words, ",")
}

func (o *Object) has(annotation, word string) bool {
	return argocd.HasWord(o.annotations[annotation], word)
}

// makeOrdinary is for a claim, which as a hook would lose its data at every sync, whatever its policy.
func makeOrdinary(o *Object, wave int) string {
	names := []string{
		argocd.HookAnnotation, argocd.HelmHookAnnotation, argocd.DeletePolicyAnnotation, argocd.HelmDeletePolicyAnnotation,
	}
	names = slices.DeleteFunc(names, func(name string) bool { return o.annotations[name] == "" })
	edit := fmt.Sprintf("remove %s from %s", strings.Join(names, " and "), o)
	if o.Wave != wave {
		edit += "; " + annotate(o, inWave(wave))
	}
	return edit
}
