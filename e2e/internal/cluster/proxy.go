package cluster

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// A Proxy stands between one client and the API server, to get in its way.
type Proxy struct {
	// Kubeconfig is the path that the client is to use.
	Kubeconfig string

	held      sync.Map // of a resource's name to a channel that closes on release
	intercept atomic.Pointer[Interceptor]
}

// An Interceptor sees each request first, and returns true if it has answered.
type Interceptor func(http.ResponseWriter, *http.Request) bool

// NewProxy returns a proxy that talks to the API server as kubeconfig's user.
func NewProxy(t testing.TB, kubeconfig string) *Proxy {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	require.NoError(t, err)
	target, err := url.Parse(config.Host)
	require.NoError(t, err)

	p := &Proxy{Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport, err = rest.TransportFor(config)
	require.NoError(t, err)
	forward.FlushInterval, forward.ErrorLog = -1, log.New(io.Discard, "", 0)
	forward.ModifyResponse = func(response *http.Response) error {
		if request := response.Request; request.URL.Query().Get("watch") == "true" {
			response.Body = gated{response.Body, p, request}
		}
		return nil
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept := p.intercept.Load(); intercept == nil || *intercept == nil || !(*intercept)(w, r) {
			forward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	require.NoError(t, os.WriteFile(p.Kubeconfig, []byte(strings.ReplaceAll(`
apiVersion: v1
kind: Config
current-context: proxy
clusters: [{name: proxy, cluster: {server: "URL"}}]
contexts: [{name: proxy, context: {cluster: proxy, namespace: argocd}}]
`, "URL", server.URL)), 0o600))
	return p
}

// Intercept puts f in the way of every request, or with nil takes it away.
func (p *Proxy) Intercept(f Interceptor) { p.intercept.Store(&f) }

// Hold keeps back the watch events of a resource, such as "jobs", until the
// returned function is called. None is lost or reordered.
func (p *Proxy) Hold(resource string) (release func()) {
	gate := make(chan struct{})
	p.held.Store(resource, gate)
	return sync.OnceFunc(func() { close(gate) })
}

type gated struct {
	io.ReadCloser
	proxy   *Proxy
	request *http.Request
}

func (g gated) Read(buffer []byte) (int, error) {
	n, err := g.ReadCloser.Read(buffer)
	if gate, ok := g.proxy.held.Load(filepath.Base(g.request.URL.Path)); ok {
		select {
		case <-gate.(chan struct{}):
		case <-g.request.Context().Done():
		}
	}
	return n, err
}
