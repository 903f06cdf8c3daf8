package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

var (
	lifecycles = flag.Int("lifecycles", 30, "the least number of hooks that TestLongFaults runs")
	faultSeed  = flag.Uint64("seed", 1, "the seed of every random choice")
)

// A storm plays Argo CD for many hooks, while two replicas of the controller are
// hindered in every way. It alone knows which hooks are still needed.
type storm struct {
	*testing.T
	*cluster.Cluster
	namespace  string
	spoke, hub *cluster.Proxy
	replicas   [2]*cluster.Process

	// up is held for writing while the API server is down.
	up sync.RWMutex
	// refusal is the status that writes get, if not 0.
	refusal atomic.Int32
	// traps has, by name, what to do between a decision and its write.
	traps           sync.Map
	writes, trapped atomic.Int32
}

// observe sees every write of the controller's before the API server does.
func (s *storm) observe(w http.ResponseWriter, r *http.Request) bool {
	if r.Method == http.MethodGet || !strings.Contains(r.URL.Path, "/jobs/") {
		return false
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	s.writes.Add(1)
	assert.Contains(s, string(body), `"resourceVersion":"`, "a write must be conditional")

	if code := int(s.refusal.Load()); code != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(code)
		_, _ = fmt.Fprintf(w, `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": %d}`, code)
		return true
	}
	if trap, ok := s.traps.LoadAndDelete(path.Base(r.URL.Path)); ok {
		trap.(func())()
	}
	return false
}

func (s *storm) step(f func()) {
	s.up.RLock()
	defer s.up.RUnlock()
	f()
}

func (s *storm) start(i int) {
	// An API server that has just started refuses everyone for a moment.
	s.replicas[i] = runReplica(s.T, s.Cluster, home, "--kubeconfig="+s.spoke.Kubeconfig, "--argocd-kubeconfig="+s.hub.Kubeconfig)
}

func (s *storm) leader() int {
	leader := -1
	cluster.Await(s, func() bool {
		for i, p := range s.replicas {
			if log := p.Log(s); strings.Contains(log, "leader election lost") {
				s.start(i) // as the kubelet would
			} else if strings.Contains(log, "Starting workers") {
				leader = i
			}
		}
		return leader >= 0
	}, "a leader")
	return leader
}

func (s *storm) faults() map[string]func() {
	refuse := func(code int32) func() {
		return func() { s.refusal.Store(code); time.Sleep(2 * time.Second); s.refusal.Store(0) }
	}
	delay := func(p *cluster.Proxy, resource string) func() {
		return func() { defer p.Hold(resource)(); time.Sleep(3 * time.Second) }
	}
	return map[string]func(){
		"kill the leader":        func() { i := s.leader(); s.replicas[i].Kill(); s.start(i) },
		"stop the leader":        func() { i := s.leader(); s.replicas[i].Stop(s); s.start(i) },
		"conflicts":              refuse(http.StatusConflict),
		"429s":                   refuse(http.StatusTooManyRequests),
		"delay Jobs":             delay(s.spoke, "jobs"),
		"delay Applications":     delay(s.hub, "applications"),
		"restart the API server": func() { s.up.Lock(); defer s.up.Unlock(); s.RestartAPIServer(s) },
		"lose the hub": func() {
			s.hub.Intercept(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusBadGateway); return true })
			time.Sleep(3 * time.Second)
			s.hub.Intercept(nil)
		},
	}
}

// lifecycle runs one hook, whose TTL passes as soon as it is created. It returns
// the hook, which the controller must in the end delete.
func (s *storm) lifecycle(name string, random *rand.Rand) (hook cluster.Object) {
	const deleting = "metadata: {name: %s, finalizers: [post-delete-finalizer.argocd.argoproj.io]}"
	manifest := job{name: name, ttl: fmt.Sprint(parked), spec: "completions: 0", annotations: trackedBy(name, s.namespace, name)}
	isSync := random.IntN(3) > 0
	var app cluster.Object
	s.step(func() {
		if isSync {
			manifest.annotations, manifest.metadata = manifest.annotations+", "+preSync, finalized
			app = s.Create(s, "argocd", application(name, ""))
		} else {
			manifest.annotations += ", " + postDelete
			app = s.Create(s, "argocd", strings.Replace(application(name, ""), "metadata: {name: "+name+"}", fmt.Sprintf(deleting, name), 1))
			app.Delete()
		}
	})
	begin := func() {
		if isSync {
			app.Patch("operation: {sync: {}}")
		}
		hook = s.Create(s, s.namespace, manifest.String())
	}
	// end checks that the hook is untouched, and only then stops needing it.
	end := func() {
		held := isSync
		for range 2 {
			s.step(func() { held = held || hasHookFinalizer(hook) })
			time.Sleep(time.Duration(random.IntN(750)) * time.Millisecond)
		}
		s.step(func() {
			u := hook.Get()
			assert.True(s, u.Object != nil && u.GetDeletionTimestamp() == nil, "%s was deleted early", name)
			assert.True(s, !held || len(u.GetFinalizers()) == 1, "%s was released early", name)
			switch {
			case !isSync:
				app.Patch("metadata: {finalizers: null}")
			case random.IntN(4) == 0:
				app.Delete()
			default:
				app.Patch("operation: null")
			}
		})
	}
	s.step(begin)
	if !isSync || random.IntN(3) > 0 {
		end()
		return hook
	}

	// A second sync replaces the hook just as the controller writes to the first.
	sprung := make(chan struct{})
	s.traps.Store(name, func() {
		defer close(sprung)
		s.step(func() {
			hook.Patch("metadata: {finalizers: null}")
			hook.Delete()
			begin()
		})
	})
	s.step(func() { app.Patch("operation: null") })
	select {
	case <-sprung:
		s.trapped.Add(1)
		end()
	case <-time.After(2 * cluster.Patience):
		s.Errorf("the controller never wrote to %s", name)
	}
	return hook
}

func TestLongFaults(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	c.Apply(t, manifests(t, "--admission=none", "--grace=0s", "--hold-delete-hooks", "--argocd-version=3.2"))
	account := accountIn(t, c, home)
	s := &storm{T: t, Cluster: c, namespace: c.NewNamespace(t), spoke: cluster.NewProxy(t, account), hub: cluster.NewProxy(t, account)}
	s.spoke.Intercept(s.observe)
	s.start(0)
	s.start(1)

	var hooks sync.Map
	var count atomic.Int32
	var calm atomic.Bool
	var players sync.WaitGroup
	for player := range uint64(6) {
		players.Go(func() {
			for random := rand.New(rand.NewPCG(*faultSeed, player)); !calm.Load() && !t.Failed(); {
				name := fmt.Sprint("hook-", count.Add(1))
				hooks.Store(name, s.lifecycle(name, random))
			}
		})
	}
	random, faults, injected := rand.New(rand.NewPCG(*faultSeed, 99)), s.faults(), 0
	for names := slices.Sorted(maps.Keys(faults)); !t.Failed() && (injected == 0 || int(count.Load()) < *lifecycles); {
		for _, i := range random.Perm(len(names)) {
			s.leader()
			time.Sleep(time.Duration(random.IntN(2000)) * time.Millisecond)
			t.Log(names[i])
			faults[names[i]]()
			injected++
		}
	}
	calm.Store(true)
	s.leader()
	players.Wait()

	for name, hook := range hooks.Range {
		cluster.Await(t, hook.(cluster.Object).Gone, "%s, which was left behind", name)
	}
	require.Positive(t, s.trapped.Load())
	t.Logf("%d lifecycles, %d replaced between decision and write, %d faults, %d writes", count.Load(), s.trapped.Load(), injected, s.writes.Load())
}
