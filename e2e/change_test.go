package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

var changeCount = flag.Int("changes", 200, "how many random changes the long tests plan and sync")

// A course is what comes of a change, as it is planned or as it is seen. Objects are named Kind/name, in order.
type course struct {
	Start, End string
	// Hooks were created anew. Deleted were pruned, made anew, or went with their Application.
	Hooks, Deleted []string
	// Child is how the deletion of a child Application ends.
	Child string
}

// The starts.
const (
	byItself   = "syncs"
	byHand     = "needs a sync by hand"
	inSync     = "is in sync"
	onlyPrunes = "pruning is off"
	wouldEmpty = "every object would be pruned"
	cannotSync = "cannot sync"
)

// The ends, in the words of plan.
const (
	succeeds = "succeeds"
	fails    = "fails"
	hangs    = "hangs"
	awaits   = "awaits-confirmation"
)

func TestLongPlannedChangesComeTrue(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	// A worker sleeps between waves.
	argo := c.StartArgoCD(t, fmt.Sprint("ARGOCD_APPLICATION_CONTROLLER_OPERATION_PROCESSORS=", 2*changesAtOnce))
	rewrites := rareRewrites()
	for i := range *changeCount {
		seed := *faultSeed*1000 + uint64(i)
		rewrites[fmt.Sprint("seed ", seed)] = drawRewrite(seed)
	}

	counts := map[string]int{}
	for name, seen := range tryRewrites(t, argo, rewrites) {
		if strings.HasPrefix(name, "seed") {
			for _, kind := range []string{
				seen.Start, seen.End, when(seen.Child != "", "child "+seen.Child),
				when(seen.Hooks != nil, "hooks"), when(seen.Deleted != nil, "deletes"),
			} {
				counts[kind]++
			}
		}
	}
	delete(counts, "")
	t.Log(counts)
	for _, kind := range []string{
		byItself, byHand, inSync, onlyPrunes, wouldEmpty, cannotSync, succeeds, fails, hangs, awaits, "child " + succeeds, "hooks", "deletes",
	} {
		assert.Positive(t, counts[kind], "the draw has no case of: %s", kind)
	}
}

func someChangesAgree(t *testing.T, argo *cluster.ArgoCD) {
	if argo.Version != linked {
		t.Skip("the signs of a sync that waits are those of the linked Argo CD")
	}
	tryRewrites(t, argo, gateRewrites())
}

// changesAtOnce is more than go test's -parallel, since a sync mostly waits.
const changesAtOnce = 20

func tryRewrites(t *testing.T, argo *cluster.ArgoCD, rewrites map[string]rewrite) map[string]course {
	argo.RunWorkloads(t)
	var (
		running sync.WaitGroup
		mu      sync.Mutex
	)
	courses, places := map[string]course{}, make(chan struct{}, changesAtOnce)
	for name, r := range rewrites {
		running.Go(func() {
			places <- struct{}{}
			defer func() { <-places }()
			t.Run(name, func(t *testing.T) {
				seen := tryRewrite(t, argo, r)
				mu.Lock()
				defer mu.Unlock()
				courses[name] = seen
			})
		})
	}
	running.Wait()
	return courses
}

// A trial is a rewrite in a cluster. Its repository is also the user's checkout.
type trial struct {
	*testing.T
	rewrite
	argo *cluster.ArgoCD
	app  *cluster.App
}

func tryRewrite(t *testing.T, argo *cluster.ArgoCD, r rewrite) course {
	tr := &trial{T: t, rewrite: r, argo: argo, app: argo.NewApp(t, "")}
	t.Cleanup(tr.clear)
	t.Log(r)
	tr.write("root/app.yaml", tr.fill(r.root()))
	tr.write(".hookhealth.yaml", "apps: {roots: [root/app.yaml]}")
	tr.write("child/all.yaml", manifestsOf(r.child))
	git(t, tr.app.Repo, "remote", "add", "origin", "file://"+tr.app.Repo)
	tr.app.Push(tr.fill(manifestsOf(r.before)))

	// The base is synced by hand, so that no self-healing is under way when the change comes.
	manual := r
	manual.automated = ""
	tr.app.Patch(tr.fill(manual.root()))
	live := tr.syncBase()
	tr.app.Patch(tr.fill(r.root()))
	tr.refresh(tr.app.Object)

	tr.write("all.yaml", tr.fill(manifestsOf(r.after)))
	planned, atRisk := tr.plan(live)
	seen := tr.merge(live)
	for _, id := range atRisk {
		if slices.Contains(seen.Deleted, id) {
			planned.Deleted = append(planned.Deleted, id)
		}
	}
	assert.Equal(t, planned.sorted(), seen)
	return seen
}

func (tr *trial) fill(text string) string {
	return strings.NewReplacer("NAMESPACE", tr.app.Destination, "REPO", tr.app.Repo).Replace(text)
}

func (tr *trial) write(name, content string) {
	path := filepath.Join(tr.app.Repo, name)
	require.NoError(tr, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(tr, os.WriteFile(path, []byte(content), 0o600))
}

func (c course) sorted() course {
	c.Hooks, c.Deleted = slices.Compact(slices.Sorted(slices.Values(c.Hooks))), slices.Compact(slices.Sorted(slices.Values(c.Deleted)))
	return c
}
