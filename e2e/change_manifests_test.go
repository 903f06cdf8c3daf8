package e2e

import (
	"fmt"
	"strings"
)

// A rewrite is an Application, and a commit that changes its manifests.
type rewrite struct {
	// automated is "" for one that is synced by hand.
	automated      string
	options        []string
	compareOptions string
	// ignores has it ignore the fields that [ignoredFields] lists.
	ignores       bool
	before, after []piece
	// child has the manifests of the piece that is an Application.
	child []piece
}

// A piece is one manifest. Only what its kind has a use for counts.
type piece struct {
	kind, name          string
	hook, deletePolicy  string
	isGenerated         bool
	wave                int
	options             string
	ignoresIfExtraneous bool

	// Each of these changes one field: a mutable one, an immutable one, and one that is left to its default.
	soft, hard, spelt bool
	// isLocked makes a ConfigMap or a Secret immutable, and cascades gives an Application the finalizer.
	isLocked, cascades bool
	// mounts is a Job's Secret or a Deployment's claim.
	mounts string
}

const claimKind = "PersistentVolumeClaim"

// pieceVersions has the apiVersion of each kind but Application.
var pieceVersions = map[string]string{
	"ConfigMap": "v1", "Secret": "v1", "Service": "v1", claimKind: "v1",
	"Job": "batch/v1", "Deployment": "apps/v1", "RoleBinding": "rbac.authorization.k8s.io/v1",
}

const ignoredFields = `[
  {kind: ConfigMap, jsonPointers: [/data/soft, /data/hard]},
  {group: apps, kind: Deployment, jsonPointers: [/spec/replicas]},
  {group: batch, kind: Job, jqPathExpressions: [".spec.template.spec.containers[].image"]}]`

func (p piece) id() string { return p.kind + "/" + p.name }

func when(holds bool, text string) string { return choose(holds, text, "") }

func choose(holds bool, yes, no string) string {
	if holds {
		return yes
	}
	return no
}

// application returns the manifest of one whose sources are in a folder of REPO, and that deploys to NAMESPACE.
func applicationIn(folder, name, metadata, spec string) string {
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: argocd, %s}
spec:
  project: default
  source: {repoURL: "file://REPO", path: %s, targetRevision: main}
  destination: {server: "https://kubernetes.default.svc", namespace: NAMESPACE}
  %s
`, name, metadata, folder, spec)
}

func (r rewrite) root() string {
	metadata := when(r.compareOptions != "", "annotations: {argocd.argoproj.io/compare-options: "+r.compareOptions+"}")
	return applicationIn(".", "NAMESPACE", metadata, fmt.Sprintf("syncPolicy: {retry: {limit: 0}, syncOptions: [%s], %s}\n  %s",
		strings.Join(r.options, ", "), when(r.automated != "", "automated: "+r.automated), when(r.ignores, "ignoreDifferences: "+ignoredFields)))
}

func (p piece) String() string {
	annotation := func(key, value string) string {
		return when(value != "", fmt.Sprintf("argocd.argoproj.io/%s: %q, ", key, value))
	}
	annotations := annotation("hook", p.hook) + annotation("hook-delete-policy", p.deletePolicy) + annotation("sync-options", p.options) +
		annotation("sync-wave", when(p.wave != 0, fmt.Sprint(p.wave))) +
		annotation("compare-options", when(p.ignoresIfExtraneous, "IgnoreExtraneous"))
	metadata := when(annotations != "", "annotations: {"+annotations+"}, ")
	if p.kind == "Application" {
		metadata += when(p.cascades, "finalizers: [resources-finalizer.argocd.argoproj.io]")
		return applicationIn("child", "NAMESPACE-child", metadata, "syncPolicy: {automated: {}}")
	}
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {%s: %s, %s}\n%s\n",
		pieceVersions[p.kind], p.kind, choose(p.isGenerated, "generateName", "name"), p.name, metadata, p.body())
}

func (p piece) body() string {
	soft, hard, locked := choose(p.soft, "2", "1"), choose(p.hard, "b", "a"), when(p.isLocked, "\nimmutable: true")
	switch p.kind {
	case "ConfigMap":
		return fmt.Sprintf("data: {soft: %q, hard: %s}", soft, hard) + locked
	case "Secret":
		return "data: {soft: " + choose(p.soft, "Mg==", "MQ==") + "}" +
			choose(p.hard, "\ntype: example.com/b", when(p.spelt, "\ntype: Opaque")) + locked
	case "Service":
		return fmt.Sprintf("spec: {ports: [{name: http, port: 80, targetPort: 808%s, %s}], %s%s}",
			soft, when(p.spelt, "protocol: TCP"), when(p.hard, "clusterIP: None, "), when(p.spelt, "type: ClusterIP"))
	case "RoleBinding":
		return fmt.Sprintf("subjects: [{kind: ServiceAccount, name: user-%s, namespace: default}]\nroleRef: {kind: ClusterRole, name: %s, %s}",
			soft, choose(p.hard, "edit", "view"), when(p.spelt, "apiGroup: rbac.authorization.k8s.io"))
	case claimKind:
		return fmt.Sprintf("spec: {storageClassName: standard, resources: {requests: {storage: %sGi}}, accessModes: [%s], %s}",
			soft, choose(p.hard, "ReadWriteMany", "ReadWriteOnce"), when(p.spelt, "volumeMode: Filesystem"))
	case "Job":
		return fmt.Sprintf("spec: {backoffLimit: %s, %stemplate: {spec: {restartPolicy: Never, %s}}}",
			soft, when(p.spelt, "completionMode: NonIndexed, "),
			p.pod(`image: "task:`+hard+`", command: ["true"]`, "secret: {secretName: "+p.mounts+"}"))
	}
	return fmt.Sprintf("spec: {replicas: %s, selector: {matchLabels: %s}, template: {metadata: {labels: %[2]s}, spec: {%s}}}",
		soft, "{app: "+p.name+"-"+hard+"}", p.pod(`image: "server:1"`, "persistentVolumeClaim: {claimName: "+p.mounts+"}"))
}

func (p piece) pod(container, volume string) string {
	return fmt.Sprintf("nodeName: node, terminationGracePeriodSeconds: 0, %scontainers: [{name: main, %s, %s}], %s",
		when(p.spelt, "dnsPolicy: ClusterFirst, "), container,
		when(p.mounts != "", "volumeMounts: [{name: files, mountPath: /files}]"), when(p.mounts != "", "volumes: [{name: files, "+volume+"}]"))
}

func manifestsOf(pieces []piece) string {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = p.String()
	}
	return strings.Join(texts, "---\n")
}

// String describes it for whoever reads a failure.
func (r rewrite) String() string {
	text := fmt.Sprintf("automated: %s, options: %v %s, ignores: %t", r.automated, r.options, r.compareOptions, r.ignores)
	for i, side := range [][]piece{r.before, r.after, r.child} {
		for _, p := range side {
			words := []string{
				p.id(), p.hook, p.deletePolicy, when(p.wave != 0, fmt.Sprint("wave=", p.wave)), p.options,
				when(p.soft, "soft"), when(p.hard, "hard"), when(p.spelt, "spelt"), when(p.isLocked, "locked"), when(p.cascades, "cascades"),
				when(p.ignoresIfExtraneous, "IgnoreExtraneous"), when(p.mounts != "", "mounts="+p.mounts),
			}
			text += fmt.Sprintf("\n%-7s %s", []string{"before", "after", "child"}[i], strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		}
	}
	return text
}
