package fakecluster

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// Serve starts an API server that has one answer for each path, and returns the
// path of its kubeconfig. An answer is YAML, or a status code, or else plain text.
// Any other path is not found.
func Serve(t testing.TB, answers map[string]string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, found := answers[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		if code, err := strconv.Atoi(answer); err == nil {
			http.Error(w, http.StatusText(code), code)
			return
		}
		if body, err := yaml.YAMLToJSON([]byte(answer)); err == nil && body[0] == '{' {
			w.Header().Set("Content-Type", "application/json")
			answer = string(body)
		}
		_, _ = io.WriteString(w, answer) // The client reports a broken answer.
	}))
	t.Cleanup(server.Close)

	const kubeconfig = `{current-context: fake, contexts: [{name: fake, context: {cluster: fake}}],
  clusters: [{name: fake, cluster: {server: %q}}]}`
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, fmt.Appendf([]byte("---\n"), kubeconfig, server.URL), 0o600))
	return path
}
