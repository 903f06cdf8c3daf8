package order_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/testutil/kubetest"
)

const (
	hook   = argocd.HookAnnotation
	helm   = argocd.HelmHookAnnotation
	wave   = argocd.SyncWaveAnnotation
	weight = argocd.HelmWeightAnnotation
)

// object takes annotations as names and values in turn.
func object(kind health.GroupKind, name string, pairs ...string) *order.Object {
	annotations := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		annotations[pairs[i]] = pairs[i+1]
	}
	return order.Describe(argocd.Version{}, kubetest.Object(kube.ID{Kind: kind, Name: name}, annotations))
}

// outline puts the names of the objects that are not awaited in brackets.
func outline(plan order.Plan) []string {
	var lines []string
	for _, step := range plan.Steps {
		words := []string{step.String() + ":"}
		for _, task := range step.Tasks {
			name := task.Name
			if !task.Awaited {
				name = "(" + name + ")"
			}
			words = append(words, name)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	for _, o := range plan.Untouched {
		lines = append(lines, "untouched: "+o.Name)
	}
	return lines
}

func TestASyncGoesByPhaseWaveKindAndName(t *testing.T) {
	plan := order.Sync([]*order.Object{
		object("example.com/Queue", "a-queue"),
		object("apps/Deployment", "web"),
		object("apps/Deployment", "api"),
		object("ServiceAccount", "shop"),
		object("ConfigMap", "late", wave, "2", weight, "-5"),
		object("ConfigMap", "early", wave, "first", weight, "-5"),
		object("batch/Job", "both", helm, "pre-install,post-upgrade"),
		object("batch/Job", "alert", hook, "SyncFail", wave, "3"),
		object("batch/Job", "skipped", hook, "Skip", helm, "pre-install"),
		object("Pod", "smoke", helm, "test"),
	}, "")
	assert.Equal(t, []string{
		"PreSync wave 0: both",
		"Sync wave -5: early",
		"Sync wave 0: shop api web a-queue",
		"Sync wave 2: late",
		"PostSync wave 0: both",
		"SyncFail: alert",
		"untouched: skipped",
		"untouched: smoke",
	}, outline(plan))
}

func TestTheLastStepIsAwaitedOnlyBesideAHook(t *testing.T) {
	web, first := object("apps/Deployment", "web"), object("ConfigMap", "first", wave, "-1")
	seed := object("batch/Job", "seed", hook, "Sync")
	sync := func(objects ...*order.Object) []string { return outline(order.Sync(objects, "")) }

	assert.Empty(t, sync())
	assert.Equal(t, []string{"Sync wave -1: first", "Sync wave 0: (web)"}, sync(first, web))
	assert.Equal(t, []string{"Sync wave 0: (web) seed"}, sync(web, seed))
	assert.Equal(t, []string{"Sync wave -1: first", "Sync wave 0: web seed"}, sync(first, web, seed))
}

func TestNamespacesAndCRDsMoveUpToTheirFirstUse(t *testing.T) {
	crd := object(order.CRDKind, "queues", wave, "5")
	crd.Defines = "example.com/Queue"
	objects := []*order.Object{
		object(order.NamespaceKind, "shop"), crd,
		object("batch/Job", "migrate", hook, "PreSync"), object("example.com/Queue", "orders", wave, "1"),
	}
	assert.Equal(t, []string{"PreSync wave 0: shop migrate", "Sync wave 1: (queues) (orders)"},
		outline(order.Sync(objects, "shop")))
	assert.Equal(t, []string{"PreSync wave 0: migrate", "Sync wave 0: shop", "Sync wave 1: (queues) (orders)"},
		outline(order.Sync(objects, "")))
}

func TestADeletionTakesTheHighestWaveFirst(t *testing.T) {
	plan := order.Deletion([]*order.Object{
		object("ConfigMap", "settings", wave, "-1"),
		object("apps/Deployment", "web", wave, "1"),
		object("batch/Job", "migrate", hook, "PreSync"),
		object("batch/Job", "tidy", hook, "PreSync", argocd.DeletePolicyAnnotation, "HookSucceeded"),
		object("batch/Job", "backup", hook, "PreDelete", wave, "1"),
		object("batch/Job", "purge", hook, "Skip", helm, "post-delete"),
		object("Secret", "key", argocd.SyncOptionsAnnotation, "Prune=false, Delete=false"),
		object(order.CRDKind, "queues"),
	})
	assert.Equal(t, []string{
		"PreDelete: backup",
		"Delete wave 1: web backup",
		"Delete wave 0: migrate",
		"Delete wave -1: settings",
		"PostDelete: purge",
		"untouched: tidy",
		"untouched: key",
		"untouched: queues",
	}, outline(plan))
}

func TestAKindWithoutNamespacesNeedsOnlyTheDestination(t *testing.T) {
	role := object("rbac.authorization.k8s.io/ClusterRole", "reader", wave, "-1")
	role.Namespace = "tools"
	objects := []*order.Object{role, object(order.NamespaceKind, "tools"), object(order.NamespaceKind, "shop")}
	assert.Equal(t, []string{"Sync wave -1: shop reader", "Sync wave 0: (tools)"}, outline(order.Sync(objects, "shop")))
}

func TestTheLastOfOneNameIsUsed(t *testing.T) {
	in := func(namespace string, o *order.Object) *order.Object {
		o.Namespace = namespace
		return o
	}
	generated := func() *order.Object {
		o := object("batch/Job", "seed-", hook, "Sync")
		o.IsGenerated = true
		return o
	}
	objects := []*order.Object{
		object("Secret", "key"), in("a", object("PersistentVolume", "disk")),
		in("shop", object("Secret", "key")), in("b", object("PersistentVolume", "disk")),
		in("tools", object("Secret", "key")), object("example.com/Secret", "key"), generated(), generated(),
	}
	used, replacedBy := order.Distinct(objects, "shop")
	assert.Equal(t, objects[2:], used)
	assert.Equal(t, map[*order.Object]*order.Object{objects[0]: objects[2], objects[1]: objects[3]}, replacedBy)
}

func TestSkipLeavesTheDeletePolicyOfAHelmDeleteHook(t *testing.T) {
	o := object("batch/Job", "purge", hook, "Skip", helm, "pre-install,post-delete", argocd.HelmDeletePolicyAnnotation, "hook-succeeded")
	assert.Equal(t, argocd.Hook{IsHook: true, Phases: []argocd.Phase{argocd.PostDelete}, HookSucceeded: true}, o.Hook)
}

func TestTheDestinationComesFirstFromOneVersionOn(t *testing.T) {
	for text, want := range map[string][]string{
		"3.0":   {"PreSync wave 0: migrate", "Sync wave 3: (shop)"},
		"3.1.0": {"PreSync wave 0: (shop) migrate"},
	} {
		version, err := argocd.ParseVersion(text)
		require.NoError(t, err)
		migrate := object("batch/Job", "migrate", hook, "PreSync")
		migrate.Namespace = "tools"
		shop := order.Describe(version, kubetest.Object(kube.ID{Kind: order.NamespaceKind, Name: "shop"}, map[string]string{wave: "3"}))
		assert.Equal(t, want, outline(order.Sync([]*order.Object{migrate, shop}, "shop")), text)
	}
}

func TestAWaveIsTheFirstInteger(t *testing.T) {
	for _, c := range []struct {
		wave, weight string
		want         int
	}{
		{"", "", 0},
		{"-2", "5", -2},
		{"0", "5", 0},
		{"", "5", 5},
		{"+3", "", 3},
		{"010", "", 10},
		{"1.5", "5", 5},
		{" 1", "", 0},
		{"first", "last", 0},
	} {
		annotations := map[string]string{argocd.SyncWaveAnnotation: c.wave, argocd.HelmWeightAnnotation: c.weight}
		assert.Equal(t, c.want, order.Wave(annotations), "%+v", c)
	}
}
