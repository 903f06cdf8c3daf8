package doctor

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/client-go/rest"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
)

// waitingApp has lost a hook and a Job, if it deploys here.
func waitingApp(name, destination string) string {
	return fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: %[1]s, uid: ours}
spec: {destination: {%[2]s}}
status:
  resources:
    - {kind: Secret, namespace: %[1]s, name: db}
    - {group: batch, kind: Job, namespace: %[1]s, name: seed, status: OutOfSync}
  operationState:
    phase: Running
    startedAt: "2020-01-01T00:00:00Z"
    syncResult:
      resources:
        - {group: batch, kind: Job, namespace: %[1]s, name: seed, status: Synced, hookPhase: Succeeded}
        - {group: batch, kind: Job, namespace: %[1]s, name: check, hookType: PostSync, hookPhase: Running}`,
		name, destination)
}

func secret(name, metadata string) string {
	const format = "{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: %s, %s}}"
	return fmt.Sprintf(format, name, metadata)
}

func clusterSecret(name, server string) string {
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {namespace: argocd, name: %s, labels: {argocd.argoproj.io/secret-type: cluster}}
data: {name: %s, server: %s}`, name, encode([]byte(name)), encode([]byte(server)))
}

func TestOnlyWhatDeploysHereIsMissed(t *testing.T) {
	const (
		remote  = `server: "https://spoke.example.com"`
		id      = `argocd.argoproj.io/tracking-id: "shop:/Secret:shop/db"`
		label   = "labels: {app.kubernetes.io/instance: shop}"
		applied = ", managedFields: [{manager: argocd-controller}]"
		twin    = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {namespace: b, name: shop, uid: b}}"
	)
	marked := secret("db", "annotations: {"+id+"}")
	foreign := secret("db", "annotations: {"+id+", argocd.argoproj.io/installation-id: other}")
	released := secret("db", label+", annotations: {meta.helm.sh/release-name: shop}")

	for name, c := range map[string]struct {
		onSpoke     bool
		destination string
		objects     []string
		want        place
	}{
		"in-cluster":              {false, `server: "https://kubernetes.default.svc:443/"`, nil, here},
		"a name for in-cluster":   {false, "name: hub", []string{clusterSecret("hub", argocd.InClusterServer)}, here},
		"another address":         {false, remote, nil, elsewhere},
		"another name":            {false, "name: eu", []string{clusterSecret("eu", "https://eu.test")}, elsewhere},
		"an unknown name":         {false, "name: eu", []string{marked}, inDoubt},
		"namesakes on the hub":    {false, remote, []string{marked}, inDoubt},
		"the hub, from a spoke":   {true, "name: in-cluster", []string{marked}, elsewhere},
		"a spoke by its address":  {true, `server: "https://here.example.com"`, nil, here},
		"a spoke by its name":     {true, "name: eu", []string{clusterSecret("eu", "https://here.example.com")}, here},
		"a spoke by its objects":  {true, remote, []string{marked}, here},
		"a spoke by its labels":   {true, "name: eu", []string{secret("db", label+applied)}, here},
		"a spoke with no objects": {true, remote, nil, inDoubt},
		"a chart's own label":     {true, remote, []string{secret("db", label)}, inDoubt},
		"a Helm release":          {true, remote, []string{released}, inDoubt},
		"an unlisted object":      {true, remote, []string{secret("other", label+applied)}, inDoubt},
		"another installation":    {true, remote, []string{foreign}, inDoubt},
		"a spoke's own Argo CD":   {true, remote, []string{marked, twin}, inDoubt},
	} {
		t.Run(name, func(t *testing.T) {
			hub := []string{configMap, waitingApp("shop", c.destination)}
			p := newPatient(t, append(hub, c.objects...)...)
			if c.onSpoke {
				p = newPatient(t, c.objects...)
				p.Hub = &rest.Config{Host: "https://hub.example.com"}
				p.clients.live.Hub = fakecluster.New(t, hub...)
			}
			text := p.diagnosis(t)
			assert.Equal(t, c.want == here, strings.Contains(text, "[hook-gone]"), text)
			assert.Equal(t, c.want == here, strings.Contains(text, "[job-ttl]"), text)
			assert.Equal(t, c.want == elsewhere, strings.Contains(text, "deploys to another cluster"), text)
			assert.Equal(t, c.want == inDoubt, strings.Contains(text, "may be another cluster"), text)
		})
	}
}
