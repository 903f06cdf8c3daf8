package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/argoproj/argo-cd/v3/reposerver/cache"
	"github.com/argoproj/argo-cd/v3/reposerver/metrics"
	"github.com/argoproj/argo-cd/v3/reposerver/repository"
	cacheutil "github.com/argoproj/argo-cd/v3/util/cache"
	argogit "github.com/argoproj/argo-cd/v3/util/git"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// withTools puts a Helm and Kustomize on the PATH, for hookhealth and for Argo CD's code alike,
// and gives them a home of their own. Such a test cannot run beside others.
func withTools(t testing.TB, helmVariable string) {
	t.Helper()
	bin := cluster.ArgoCDScripts(t)
	t.Setenv("ARGOCD_LOG_LEVEL", "panic")
	require.NoError(t, os.Symlink(cluster.Env(t, helmVariable), filepath.Join(bin, "helm")))
	require.NoError(t, os.Symlink(cluster.Program(t, "kustomize"), filepath.Join(bin, "kustomize")))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(name, t.TempDir())
	}
}

// remotes are the Git repositories, charts and files under a folder, served on loopback.
type remotes struct {
	dir string
	// web serves the repositories under /git, and files under /web, or with a password under /private.
	// registry has the same over HTTPS, and the charts of web/charts as OCI artifacts.
	web, registry *httptest.Server
	requests      atomic.Int64
}

func serveRemotes(t testing.TB) *remotes {
	r := &remotes{dir: t.TempDir()}
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	mux := http.NewServeMux()
	mux.Handle("/git/", &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + r.dir, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard,
	})
	mux.Handle("/web/", http.FileServer(http.Dir(r.dir)))
	mux.HandleFunc("/private/", func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password != "hunter2" {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(r.dir)).ServeHTTP(w, request)
	})
	mux.HandleFunc("/v2/", r.serveRegistry)
	counted := http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.requests.Add(1)
		mux.ServeHTTP(w, request)
	})
	r.web, r.registry = httptest.NewServer(counted), httptest.NewUnstartedServer(counted)
	// Helm drops a spare connection before its handshake.
	r.registry.Config.ErrorLog = log.New(io.Discard, "", 0)
	r.registry.StartTLS()
	t.Cleanup(r.web.Close)
	t.Cleanup(r.registry.Close)
	certificate := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.registry.Certificate().Raw}), 0o600))
	t.Setenv("SSL_CERT_FILE", certificate)
	return r
}

// serveRegistry answers as much of OCI's distribution API as a pull needs.
func (r *remotes) serveRegistry(w http.ResponseWriter, request *http.Request) {
	name := path.Base(path.Dir(path.Dir(request.URL.Path)))
	archives, _ := filepath.Glob(filepath.Join(r.dir, "web/charts", name+"-*.tgz"))
	served, versions := map[string][]byte{}, []string{}
	describe := func(mediaType string, content []byte) map[string]any {
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256(content))
		served[digest] = content
		return map[string]any{"mediaType": mediaType, "digest": digest, "size": len(content)}
	}
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	for _, archive := range archives {
		version := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(archive), name+"-"), ".tgz")
		chart, _ := os.ReadFile(archive)
		config := fmt.Appendf(nil, `{"apiVersion": "v2", "name": %q, "version": %q}`, name, version)
		served[version], _ = json.Marshal(map[string]any{
			"schemaVersion": 2, "mediaType": manifestType, "config": describe("application/vnd.cncf.helm.config.v1+json", config),
			"layers": []any{describe("application/vnd.cncf.helm.chart.content.v1.tar+gzip", chart)},
		})
		describe(manifestType, served[version])
		versions = append(versions, version)
	}
	served["list"], _ = json.Marshal(map[string]any{"name": name, "tags": versions})
	content, exists := served[path.Base(request.URL.Path)]
	if !exists && request.URL.Path != "/v2/" {
		http.NotFound(w, request)
		return
	}
	w.Header().Set("Content-Type", manifestType)
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	w.Header().Set("Docker-Content-Digest", fmt.Sprintf("sha256:%x", sha256.Sum256(content)))
	_, _ = w.Write(content)
}

// fill puts the servers' addresses into a text.
func (r *remotes) fill(text string) string {
	return strings.NewReplacer("GIT/", r.web.URL+"/git/", "WEB/", r.web.URL+"/web/", "REGISTRY/", r.registry.Listener.Addr().String()+"/").Replace(text)
}

// write saves the files of an archive under the served folder. One that holds "-> TARGET" is a link.
func (r *remotes) write(t testing.TB, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(r.fill(archive))).Files {
		name := filepath.Join(r.dir, file.Name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(string(file.Data), "-> "); isLink {
			require.NoError(t, os.Symlink(strings.TrimSpace(target), name))
		} else {
			require.NoError(t, os.WriteFile(name, file.Data, 0o755))
		}
	}
}

func git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	settings := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}
	return strings.TrimSpace(cluster.Output(t, exec.Command("git", append(settings, args...)...)))
}

// commit commits all that is in a served repository, and returns the commit.
func (r *remotes) commit(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(r.dir, "git", name)
	git(t, dir, "init")
	git(t, dir, "add", "--all")
	git(t, dir, "commit", "--message=Change")
	return git(t, dir, "rev-parse", "HEAD")
}

// clone returns a user's checkout of a served repository.
func (r *remotes) clone(t testing.TB, name string) string {
	t.Helper()
	dir := t.TempDir()
	git(t, dir, "clone", r.fill("GIT/"+name), ".")
	return dir
}

// repoServer returns Argo CD's own.
func repoServer(t testing.TB) *repository.Service {
	const large = 1 << 30
	root := t.TempDir()
	// It takes every right from the folders that it is not using.
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+rwx", root).Run() })
	service := repository.NewService(metrics.NewMetricsServer(),
		cache.NewCache(cacheutil.NewCache(cacheutil.NewInMemoryCache(time.Hour)), time.Hour, time.Hour, 10*time.Second),
		repository.RepoServerInitConstants{
			MaxCombinedDirectoryManifestsSize: resource.MustParse("10M"), HelmManifestMaxExtractedSize: large, HelmRegistryMaxIndexSize: large,
			OCIManifestMaxExtractedSize: large, OCIMediaTypes: []string{"application/vnd.cncf.helm.chart.content.v1.tar+gzip"},
		}, argogit.NoopCredsStore{}, root)
	require.NoError(t, service.Init())
	return service
}

// An outcome is how a run of hookhealth ended.
type outcome struct {
	stdout, stderr string
	code           int
}

func (o outcome) String() string { return o.stdout + o.stderr }

func hookhealthIn(dir string, args ...string) outcome {
	var stdout, stderr strings.Builder
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	_ = cmd.Run() // The code says how it went.
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
