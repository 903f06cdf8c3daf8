package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// This file makes the random Applications of TestPlan. It uses none of plan's code.

const (
	// plannedLabel is on every object, and plannedID holds the name that a plan gives it.
	plannedLabel = "example.com/planned"
	plannedID    = "example.com/id"
)

// A randomApp has a Job in each of its waves, which runs until the test ends it.
type randomApp struct {
	*rand.Rand
	// name is also its destination namespace.
	name      string
	hasCRD    bool
	isDeleted bool
	manifests []string
}

type annotations map[string]string

var helmHooks = map[argocd.Phase][]string{
	argocd.PreSync:    {"pre-install", "pre-upgrade", "pre-install,pre-upgrade"},
	argocd.PostSync:   {"post-install", "post-upgrade, post-rollback"},
	argocd.PreDelete:  {"pre-delete"},
	argocd.PostDelete: {"post-delete"},
}

func newRandomApp(seed uint64, isDeleted bool) *randomApp {
	a := &randomApp{Rand: rand.New(rand.NewPCG(seed, 0)), name: fmt.Sprint("plan-", seed), isDeleted: isDeleted}
	a.hasCRD = seed%3 == 0
	waves := a.waves(2)
	for _, wave := range waves {
		a.addWave(argocd.Sync, wave)
	}
	for _, phase := range []argocd.Phase{argocd.PreSync, argocd.PostSync} {
		for _, wave := range a.waves(pickOne(a.Rand, []int{0, 0, 1, 1, 1, 2})) {
			a.addWave(phase, wave)
		}
	}
	a.addProviders(waves)
	a.addUnapplied()
	if isDeleted {
		a.add("batch/v1", "Job", "backup", "", a.place(argocd.PreDelete, true, a.IntN(3)), heldJob)
		a.add("batch/v1", "Job", "purge", "", a.place(argocd.PostDelete, true, a.IntN(3)), heldJob)
	} else if a.IntN(5) == 0 {
		a.addTwoPhaseHook(9)
	}
	a.Shuffle(len(a.manifests), func(i, j int) { a.manifests[i], a.manifests[j] = a.manifests[j], a.manifests[i] })

	// Argo CD drops the first of these two.
	a.add("v1", "ConfigMap", "twice", "", a.place(argocd.PreSync, true, -9), "")
	a.add("v1", "ConfigMap", "twice", a.name, a.place(argocd.Sync, false, pickOne(a.Rand, waves)), "")
	return a
}

func pickOne[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// waves returns distinct waves, some of which would sort otherwise as text.
func (a *randomApp) waves(count int) []int {
	all := []int{-10, -2, -1, 0, 1, 2, 10}
	a.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:count]
}

const heldJob = `spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: task, command: [wait]}]}}}`

func (a *randomApp) addWave(phase argocd.Phase, wave int) {
	isHook := func() bool { return phase != argocd.Sync || a.IntN(4) == 0 }
	name := func() string { return fmt.Sprintf("%c%d", 'a'+a.IntN(26), len(a.manifests)) }
	namespace := func() string { return pickOne(a.Rand, []string{"", "", a.name, a.name + "-other"}) }

	jobName, jobIsHook := name(), isHook()
	job := a.place(phase, jobIsHook, wave)
	if jobIsHook && a.IntN(3) == 0 {
		job[argocd.DeletePolicyAnnotation] = "HookSucceeded"
	}
	if jobIsHook && a.IntN(3) == 0 {
		jobName += "-"
	}
	a.add("batch/v1", "Job", jobName, namespace(), job, heldJob)

	kinds := [][2]string{{"v1", "ConfigMap"}, {"v1", "Secret"}, {"v1", "ServiceAccount"}, {"rbac.authorization.k8s.io/v1", "ClusterRole"}}
	for range a.IntN(3) {
		kind := pickOne(a.Rand, kinds)
		a.add(kind[0], kind[1], name()+"-"+a.name, namespace(), a.place(phase, isHook(), wave), "")
	}
	if a.hasCRD && a.IntN(3) > 0 {
		a.add(a.group()+"/v1", "Widget", name(), namespace(), a.place(phase, isHook(), wave), "")
	}
}

// addTwoPhaseHook adds a hook that is created twice, and a Job beside it each time.
func (a *randomApp) addTwoPhaseHook(wave int) {
	both := annotations{argocd.HelmHookAnnotation: "post-install,pre-install", argocd.HelmWeightAnnotation: strconv.Itoa(wave)}
	a.add("v1", "ConfigMap", "both", "", both, "")
	a.add("batch/v1", "Job", "before", "", a.place(argocd.PreSync, true, wave), heldJob)
	a.add("batch/v1", "Job", "after", "", a.place(argocd.PostSync, true, wave), heldJob)
}

// addProviders adds the Namespaces and the CRD, wherever they may be needed.
func (a *randomApp) addProviders(waves []int) {
	for _, name := range []string{a.name, a.name + "-other"} {
		// Deleting a Namespace would take its objects out of Argo CD's hands.
		kept := a.place(argocd.Sync, false, pickOne(a.Rand, waves))
		kept[argocd.SyncOptionsAnnotation] = argocd.SyncOptionNoDelete
		a.add("v1", "Namespace", name, "", kept, "")
	}
	if a.hasCRD {
		a.add(crdVersion, crdKind, "widgets."+a.group(), "", a.place(argocd.Sync, false, pickOne(a.Rand, waves)), a.crdSpec())
	}
}

func (a *randomApp) addUnapplied() {
	a.add("v1", "ConfigMap", "never", "", pickOne(a.Rand, []annotations{
		{argocd.HookAnnotation: "Skip", argocd.HelmHookAnnotation: "pre-install"},
		{argocd.HookAnnotation: "presync"},
		{argocd.HookAnnotation: "SyncFail"},
		{argocd.HelmHookAnnotation: "test"},
	}), "")
}

// place spells a phase and a wave in one of the ways that Argo CD reads.
func (a *randomApp) place(phase argocd.Phase, isHook bool, wave int) annotations {
	text := strconv.Itoa(wave)
	spellings := []annotations{
		{argocd.SyncWaveAnnotation: text},
		{argocd.HelmWeightAnnotation: text},
		{argocd.SyncWaveAnnotation: text, argocd.HelmWeightAnnotation: "5"},
		{argocd.SyncWaveAnnotation: "1.5", argocd.HelmWeightAnnotation: text},
	}
	if wave == 0 {
		spellings = append(spellings, annotations{})
	}
	placed := pickOne(a.Rand, spellings)
	switch {
	case !isHook:
	case helmHooks[phase] != nil && a.IntN(2) == 0:
		placed[argocd.HelmHookAnnotation] = pickOne(a.Rand, helmHooks[phase])
	default:
		placed[argocd.HookAnnotation] = string(phase)
	}
	return placed
}

// add takes a name that ends in "-" for a generateName.
func (a *randomApp) add(apiVersion, kind, name, namespace string, placed annotations, body string) {
	placed[plannedID] = kind + "/" + namespace + "/" + name
	var pairs []string
	for key, value := range placed {
		pairs = append(pairs, fmt.Sprintf("%s: %q", key, value))
	}
	slices.Sort(pairs)
	nameField := "name"
	if strings.HasSuffix(name, "-") {
		nameField = "generateName"
	}
	// The finalizer lets the test hold each wave of a deletion open.
	finalizers := ""
	if a.isDeleted && placed[argocd.DeletePolicyAnnotation] == "" {
		finalizers = "example.com/hold"
	}
	a.manifests = append(a.manifests, fmt.Sprintf(
		"apiVersion: %s\nkind: %s\nmetadata: {%s: %s, namespace: %q, labels: {%s: %s}, finalizers: [%s], annotations: {%s}}\n%s",
		apiVersion, kind, nameField, name, namespace, plannedLabel, a.name, finalizers, strings.Join(pairs, ", "), body))
}

const crdVersion, crdKind = "apiextensions.k8s.io/v1", "CustomResourceDefinition"

func (a *randomApp) group() string { return a.name + ".example.com" }

func (a *randomApp) crdSpec() string {
	return `spec: {group: ` + a.group() + `, scope: Namespaced, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}`
}
