// Package cluster runs Kubernetes and Argo CD as processes on loopback. Only
// the kubelet is simulated.
package cluster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// A Cluster is etcd, an API server and a controller manager. It stops when its
// test ends.
type Cluster struct {
	Config    *rest.Config
	Client    client.Client
	Clientset *kubernetes.Clientset
	// Kubeconfig is the path of an administrator's kubeconfig.
	Kubeconfig string
	Kubelet    *Kubelet

	env *envtest.Environment
	// fresh is what [Cluster.Reset] goes back to.
	fresh snapshot
}

// Env returns a variable that the Makefile sets.
func Env(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	require.NotEmpty(t, value, "%s is not set; run this through make, which installs the programs", name)
	return value
}

// Program returns the path of a program in KUBE_BIN.
func Program(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(Env(t, "KUBE_BIN"), name)
}

// Start starts a cluster with Kubernetes' default features.
func Start(t testing.TB, options ...Option) *Cluster {
	t.Helper()
	log.SetLogger(logr.Discard())
	env := &envtest.Environment{
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}
	for name, path := range map[string]string{
		"TEST_ASSET_ETCD":           Env(t, "ETCD_BIN"),
		"TEST_ASSET_KUBE_APISERVER": Program(t, "kube-apiserver"),
		"TEST_ASSET_KUBECTL":        Program(t, "kubectl"),
	} {
		require.NoError(t, os.Setenv(name, path)) //nolint:usetesting // t.Setenv forbids parallel tests
	}
	env.ControlPlane.Etcd = &envtest.Etcd{URL: &url.URL{Scheme: "http", Host: FreeAddress(t)}}
	env.ControlPlane.Etcd.Configure().Set("listen-peer-urls", "http://"+FreeAddress(t))
	server := env.ControlPlane.GetAPIServer()
	server.ListenAddr = envtest.ListenAddr{Address: "127.0.0.1", Port: Port(FreeAddress(t))}
	server.CertDir = t.TempDir() // to outlast a restart
	server.Configure().
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("shutdown-watch-termination-grace-period", "1s").
		// Without this, the server waits a minute for a client that connects as it stops.
		Set("shutdown-send-retry-after", "true")
	for _, option := range options {
		option(server)
	}

	config, err := env.Start()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, env.Stop()) })

	c := &Cluster{Config: config, Clientset: kubernetes.NewForConfigOrDie(config), env: env}
	c.Client, err = client.New(config, client.Options{})
	require.NoError(t, err)
	c.Kubeconfig = c.KubeconfigFor(t, "admin", "system:masters")
	c.Kubelet = startKubelet(t, c.Clientset)
	Run(t, nil, Program(t, "kube-controller-manager"), "--kubeconfig", c.Kubeconfig,
		"--controllers=job,ttl-after-finished,garbagecollector,namespace,serviceaccount,cronjob",
		"--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000")
	for _, namespace := range []string{"default", "kube-system", "kube-public", "kube-node-lease"} {
		c.awaitAccount(t, namespace)
	}
	c.fresh = c.snapshot(t)
	return c
}

// RestartAPIServer stops the API server, and starts it again at the same address.
func (c *Cluster) RestartAPIServer(t testing.TB) {
	t.Helper()
	server := c.env.ControlPlane.GetAPIServer()
	require.NoError(t, server.Stop())
	require.NoError(t, server.Start())
}

// KubeconfigFor returns the path of a kubeconfig for a user.
func (c *Cluster) KubeconfigFor(t testing.TB, name string, groups ...string) string {
	t.Helper()
	user, err := c.env.AddUser(envtest.User{Name: name, Groups: groups}, nil)
	require.NoError(t, err)
	content, err := user.KubeConfig()
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

// Kubectl runs kubectl as an administrator, and returns what it prints.
func (c *Cluster) Kubectl(t testing.TB, stdin string, args ...string) string {
	t.Helper()
	connection := []string{"--kubeconfig", c.Kubeconfig, "--cache-dir", filepath.Dir(c.Kubeconfig)}
	cmd := exec.Command(Program(t, "kubectl"), append(connection, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	return Output(t, cmd)
}

// Output runs a command that must succeed, and returns its standard output.
func Output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s\n%s", cmd, &stderr)
	return string(out)
}

// An Option changes how the API server starts.
type Option func(*envtest.APIServer)

// Gate sets a feature gate, such as "WatchList=false".
func Gate(gate string) Option {
	return func(server *envtest.APIServer) { server.Configure().Append("feature-gates", gate) }
}

// ServePolicies has the API server store mutating policies. Without [RunPolicies], it runs none.
func ServePolicies(server *envtest.APIServer) {
	server.Configure().Append("runtime-config", "admissionregistration.k8s.io/v1beta1=true")
}

// RunPolicies switches mutating policies on.
func RunPolicies(server *envtest.APIServer) {
	ServePolicies(server)
	Gate("MutatingAdmissionPolicy=true")(server)
}

// RequireServiceAccounts has the API server refuse a Pod whose ServiceAccount is
// missing, as a real one does. envtest switches that off.
func RequireServiceAccounts(server *envtest.APIServer) {
	server.Configure().Disable("disable-admission-plugins")
}

// Patience is how long anything may take. It is long so that a busy machine
// passes; no test of the gate waits it out unless it fails.
const Patience = 2 * time.Minute

// Await polls until done holds.
func Await(t testing.TB, done func() bool, what string, args ...any) {
	t.Helper()
	if !Within(Patience, done) {
		t.Fatalf("timed out waiting for %s", fmt.Sprintf(what, args...))
	}
}

// Within reports whether done comes to hold in the given time. Only the long tests
// judge by that, to show that stock Argo CD is stuck.
func Within(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// A snapshot tells what a cluster had at some moment from what came later.
type snapshot struct {
	revision  int64
	apiGroups int
}

func (c *Cluster) snapshot(t testing.TB) snapshot {
	return snapshot{revision: c.etcd(t, "range", keyRange{Key: []byte("/")}).Header.Revision, apiGroups: c.apiGroups(t)}
}

func (c *Cluster) apiGroups(t testing.TB) int {
	list, err := c.Clientset.ServerGroups()
	require.NoError(t, err)
	return len(list.Groups)
}

// Reset removes all that was created since the cluster started, so that another test
// can have it. It goes to etcd itself, where no finalizer can keep an object.
func (c *Cluster) Reset(t testing.TB) {
	t.Helper()
	created := keyRange{Key: []byte("/registry/"), End: []byte("/registry0"), KeysOnly: true, Since: c.fresh.revision + 1}
	// A controller can add to an object's children until it has seen the object go.
	Await(t, func() bool {
		left := c.etcd(t, "range", created).Keys
		for _, key := range left {
			c.etcd(t, "deleterange", key)
		}
		return len(left) == 0 && c.apiGroups(t) == c.fresh.apiGroups
	}, "the cluster to be empty")
}

// keyRange and etcdAnswer are the parts of etcd's JSON API that are used.
type keyRange struct {
	Key      []byte `json:"key"`
	End      []byte `json:"range_end,omitempty"`
	KeysOnly bool   `json:"keys_only,omitempty"`
	Since    int64  `json:"min_create_revision,omitempty"`
}

type etcdAnswer struct {
	Header struct {
		Revision int64 `json:"revision,string"`
	} `json:"header"`
	Keys []keyRange `json:"kvs"`
}

func (c *Cluster) etcd(t testing.TB, call string, keys keyRange) (answer etcdAnswer) {
	body, err := json.Marshal(keys)
	require.NoError(t, err)
	response, err := http.Post(c.env.ControlPlane.Etcd.URL.JoinPath("v3/kv", call).String(), "application/json", bytes.NewReader(body))
	require.NoError(t, err)
	defer response.Body.Close() //nolint:errcheck // it was only read
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.NoError(t, json.NewDecoder(response.Body).Decode(&answer))
	return answer
}
