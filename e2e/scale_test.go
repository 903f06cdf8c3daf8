package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

const (
	scaleApps    = 2000
	scaleLeaks   = 1000
	scaleSamples = 200
)

var scaleJobs = flag.Int("jobs", 10_000, "the most Jobs that the benchmarks create")

// BenchmarkController measures with and without lists that the API server streams.
func BenchmarkController(b *testing.B) {
	for _, gate := range []string{"WatchList=true", "WatchList=false"} {
		b.Run(gate, func(b *testing.B) { growCluster(b, cluster.Start(b, cluster.Gate(gate))) })
	}
}

// growCluster starts the controller anew at each size. Every Job has a parked TTL
// that has yet to pass.
func growCluster(b *testing.B, c *cluster.Cluster) {
	c.InstallArgoCDObjects(b)
	c.Apply(b, manifests(b, "--admission=none", "--grace=0s"))
	peer := filepath.Join(b.TempDir(), "plaininformer")
	cluster.Output(b, exec.Command("go", "build", "-o", peer, "./internal/plaininformer"))
	namespace := c.NewNamespace(b)
	createAll(b, c, "argocd", 0, scaleApps, largeApplication)

	created := 0
	for _, jobs := range []int{1000, *scaleJobs} {
		createAll(b, c, namespace, created, jobs, func(i int) string {
			return largeJob(namespace, fmt.Sprint("job-", i), fmt.Sprint("app-", i%scaleApps), "")
		})
		created = jobs
		b.Run(fmt.Sprint(jobs, "-jobs"), func(b *testing.B) {
			for b.Loop() {
				measureController(b, c, peer)
			}
		})
	}
}

func measureController(b *testing.B, c *cluster.Cluster, peer string) {
	plain := cluster.Run(b, nil, peer, c.Kubeconfig)
	cluster.Await(b, func() bool { return strings.Contains(plain.Log(b), "synced") }, "the plain informer")
	plainPeak := plain.PeakMemory()
	plain.Kill()

	// The leaks are there at the start, as after an outage.
	leaks := c.NewNamespace(b)
	createAll(b, c, leaks, 0, scaleLeaks, func(i int) string { return largeJob(leaks, fmt.Sprint("leak-", i), fmt.Sprint("app-", i), finalized) })
	var writes atomic.Int32
	proxy := cluster.NewProxy(b, accountIn(b, c, home))
	proxy.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet {
			writes.Add(1)
		}
		return false
	})
	start := time.Now()
	controller := runIn(b, c, home, "--kubeconfig="+proxy.Kubeconfig, "--leader-elect=false")
	defer controller.Kill()
	require.True(b, cluster.Within(5*time.Minute, func() bool { return strings.Count(controller.Log(b), "msg=Release") == scaleLeaks }))
	b.ReportMetric(time.Since(start).Seconds(), "s-for-1000-leaks")

	time.Sleep(10 * time.Second) // for the last Events
	writes.Store(0)
	time.Sleep(10 * time.Second)
	b.ReportMetric(float64(writes.Load()), "idle-writes")

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(slowestReaction(b, c).Milliseconds()), "p99-ms")
	b.ReportMetric(float64(controller.PeakMemory())/1024, "peak-MiB")
	b.ReportMetric(float64(controller.PeakMemory())/float64(plainPeak), "x-plain-informer")
	require.NoError(b, c.Clientset.BatchV1().Jobs(leaks).DeleteCollection(b.Context(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}, metav1.ListOptions{}))
}

// slowestReaction times, at the 99th percentile, the end of a sync to the release.
func slowestReaction(b *testing.B, c *cluster.Cluster) time.Duration {
	namespace := c.NewNamespace(b)
	var delays []time.Duration
	for i := range scaleSamples {
		app := c.Object(b, "argoproj.io/v1alpha1", "Application", "argocd", fmt.Sprint("app-", i))
		app.Patch("operation: {sync: {}}")
		hook := c.Create(b, namespace, largeJob(namespace, app.Name, app.Name, finalized))
		start := time.Now()
		for app.Patch("operation: null"); hasHookFinalizer(hook); time.Sleep(2 * time.Millisecond) {
			require.Less(b, time.Since(start), cluster.Patience)
		}
		delays = append(delays, time.Since(start))
		hook.Delete()
	}
	slices.Sort(delays)
	return delays[len(delays)*99/100-1]
}

func createAll(b *testing.B, c *cluster.Cluster, namespace string, from, to int, manifest func(int) string) {
	var next atomic.Int64
	next.Store(int64(from))
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for i := int(next.Add(1)) - 1; i < to; i = int(next.Add(1)) - 1 {
				u := &unstructured.Unstructured{}
				if err := yaml.Unmarshal([]byte(manifest(i)), u); err != nil {
					b.Error(err)
					return
				}
				u.SetNamespace(namespace)
				assert.NoError(b, c.Client.Create(b.Context(), u))
			}
		})
	}
	writers.Wait()
}

// largeJob is about 4 KiB as stored. No Job controller works on it.
func largeJob(namespace, name, app, metadata string) string {
	return job{
		name: name, ttl: fmt.Sprint(parked + 3600), spec: "managedBy: example.com/none",
		metadata:    "labels: {app.kubernetes.io/name: " + app + ", app.kubernetes.io/instance: " + app + ", app.kubernetes.io/component: migration}, " + metadata,
		annotations: preSync + ", " + trackedBy(app, namespace, name) + ", kubectl.kubernetes.io/last-applied-configuration: " + strings.Repeat("x", 1800),
	}.String()
}

// largeApplication has 30 resources, as both compared and synced: about 10 KiB.
func largeApplication(i int) string {
	var compared, synced []string
	for n := range 30 {
		resource := fmt.Sprintf("group: %s, version: v1, kind: %s, namespace: shop, name: component-%d-%d, status: Synced",
			[]string{"batch", "apps"}[min(n/5, 1)], []string{"Job", "Deployment"}[min(n/5, 1)], i, n)
		compared = append(compared, "{"+resource+"}")
		synced = append(synced, "{"+resource+", hookPhase: Succeeded, syncPhase: Sync, message: deployment.apps/component unchanged}")
	}
	return application(fmt.Sprint("app-", i), strings.Replace(syncState("Succeeded", synced...), "status: {", "status: {resources: ["+strings.Join(compared, ", ")+"], ", 1))
}

// BenchmarkCreateOnce measures what the policy that refuses a second create costs
// the API server, with many Jobs in one namespace.
func BenchmarkCreateOnce(b *testing.B) {
	c := cluster.Start(b, cluster.RunPolicies)
	c.InstallArgoCDObjects(b)
	namespace := c.NewNamespace(b)
	createAll(b, c, namespace, 0, *scaleJobs, func(i int) string { return largeJob(namespace, fmt.Sprint("job-", i), "app", "") })

	// The version that has the fault comes last, since a cache cannot be taken back.
	for _, version := range []string{"3.6", "3.5"} {
		c.Apply(b, manifests(b, byPolicy("--argocd-version="+version)...))
		awaitAdmission(b, c, true)
		if version == "3.5" {
			awaitCreateOnce(b, c)
		}
		b.Run("for-"+version, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(medianCreate(b, c, namespace, "").Seconds()*1000, "ms/Job")
				b.ReportMetric(medianCreate(b, c, namespace, postDelete).Seconds()*1000, "ms/delete-hook")
				b.ReportMetric(apiServerHeap(b, c)/(1<<20), "heap-MiB")
			}
		})
	}
}

func medianCreate(b *testing.B, c *cluster.Cluster, namespace, annotations string) time.Duration {
	var times []time.Duration
	for range scaleSamples {
		u := cluster.Parse(b, job{name: "probe", ttl: "1", annotations: trackedBy("app", namespace, "probe") + ", " + annotations}.String())
		u.SetNamespace(namespace)
		start := time.Now()
		require.NoError(b, c.Client.Create(b.Context(), u, client.DryRunAll))
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// apiServerHeap returns the bytes that are live after a garbage collection.
func apiServerHeap(b *testing.B, c *cluster.Cluster) (bytes float64) {
	_, stats, _ := strings.Cut(c.Kubectl(b, "", "get", "--raw", "/debug/pprof/heap?gc=1&debug=1"), "# HeapAlloc = ")
	_, err := fmt.Sscan(stats, &bytes)
	require.NoError(b, err)
	return bytes
}
