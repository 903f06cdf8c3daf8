package cluster

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// LinkedArgoCD is the version of Argo CD in go.mod.
const LinkedArgoCD = "3.6.7"

// ArgoCDSource returns the source tree of the Argo CD under test: ARGOCD_SRC,
// or else the module in go.mod.
func ArgoCDSource(t testing.TB) string {
	t.Helper()
	if dir := os.Getenv("ARGOCD_SRC"); dir != "" {
		return dir
	}
	return LinkedArgoCDSource(t)
}

// LinkedArgoCDSource returns the folder of the module in go.mod.
func LinkedArgoCDSource(t testing.TB) string {
	t.Helper()
	return strings.TrimSpace(Output(t, exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/argoproj/argo-cd/v3")))
}
