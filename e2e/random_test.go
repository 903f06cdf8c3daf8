package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

var (
	sequences = flag.Int("sequences", 3, "how many sequences of random actions the long tests run")
	actions   = flag.Int("actions", 8, "how many syncs each of them has")
)

// A pair is the same Application on stock Argo CD and under --keep-jobs safe, and
// a user who does the same to both.
type pair struct {
	*testing.T
	argo        *cluster.ArgoCD
	random      *rand.Rand
	stock, safe *cluster.App
	jobs        []job
	// history has each app's commits, oldest first.
	history map[*cluster.App][]string
}

func randomActions(t *testing.T, argo *cluster.ArgoCD, seed uint64) {
	p := &pair{T: t, argo: argo, random: rand.New(rand.NewPCG(seed, 0)), history: map[*cluster.App][]string{}}
	for _, annotations := range []string{"", forced, recreated} {
		p.jobs = append(p.jobs, job{name: fmt.Sprint("job-", len(p.jobs)), ttl: "1", annotations: annotations})
	}
	fields := pick(p.random, "", "", "spec: {syncPolicy: {syncOptions: [ServerSideApply=true]}}", serverSideDiffs)
	if strings.Contains(fields, "ServerSideApply") {
		needServerSideApply(t, argo)
	}
	p.stock, p.safe = argo.NewAppOf(t, stock, fields), argo.NewAppOf(t, safe, fields)
	p.push()

	for range *actions {
		switch p.random.IntN(4) {
		case 0:
			p.sync(p.random.IntN(len(p.history[p.safe]))) // a rollback
		case 1:
			p.sync(len(p.history[p.safe]) - 1)
		default:
			p.edit()
			p.push()
			p.sync(len(p.history[p.safe]) - 1)
		}
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// edit gives a Job a new image, or a new name so that the old one needs pruning.
func (p *pair) edit() {
	j := &p.jobs[p.random.IntN(len(p.jobs))]
	if p.random.IntN(3) == 0 {
		j.name += "x"
	} else {
		j.image = fmt.Sprint("task:", p.random.Uint32())
	}
}

func (p *pair) push() {
	manifests := []string{configMap(fmt.Sprint(p.random.Uint32()))}
	for _, j := range p.jobs {
		manifests = append(manifests, j.String())
	}
	refreshes := p.random.IntN(2) == 0
	for _, app := range []*cluster.App{p.stock, p.safe} {
		app.Push(manifests...)
		p.history[app] = append(p.history[app], app.Head())
		if refreshes {
			app.Refresh()
		}
	}
}

func (p *pair) sync(commit int) {
	sync := cluster.Sync{NoPrune: p.random.IntN(3) == 0, Force: p.random.IntN(6) == 0}
	for _, option := range []string{"Replace=true", "ServerSideApply=true", "ApplyOutOfSyncOnly=true", "PruneLast=true"} {
		if p.random.IntN(5) == 0 {
			sync.Options = append(sync.Options, option)
		}
	}
	try := func(app *cluster.App) error {
		sync.Revision = p.history[app][commit]
		return app.Try(sync)
	}
	withSafe, withStock := try(p.safe), try(p.stock)
	p.Logf("sync of commit %d with %v: failed on stock: %t, under safe: %t", commit, sync.Options, withStock != nil, withSafe != nil)

	// This is a limit in the manual: server-side apply ignores Force=true, and a sync
	// that alone asks for it can come before the controller has made way.
	isLimit := slices.Contains(sync.Options, "ServerSideApply=true") && strings.Contains(fmt.Sprint(withSafe), `"job-1`)
	if withStock == nil && isLimit {
		p.Log("it met the limit of a single server-side sync")
		time.Sleep(time.Second)
		withSafe = try(p.safe)
	}
	if withStock == nil {
		require.NoError(p, withSafe)
	}
	p.awaitTTLs()
}

// awaitTTLs waits until every Job has gone, or is kept.
func (p *pair) awaitTTLs() {
	for _, app := range []*cluster.App{p.stock, p.safe} {
		cluster.Await(p, func() bool {
			return !slices.ContainsFunc(app.Jobs(), func(name string) bool { return !kept(app, name) })
		}, "every TTL to pass")
	}
	// Even on stock Argo CD, a sync fails to replace a Job that has gone and is still in the cache.
	p.argo.AwaitJobCache(p)
}
