package e2e

import (
	"cmp"
	"fmt"
)

// This file has the manifests that most tests share.

// A job is a manifest. Its command is as for [cluster.Kubelet].
type job struct {
	name, command, image, ttl string
	// These are YAML, to go inside braces.
	annotations, metadata, spec string
}

func (j job) String() string {
	return fmt.Sprintf(`apiVersion: batch/v1
kind: Job
metadata: {name: %s, annotations: {%s}, %s}
spec: {backoffLimit: 0, ttlSecondsAfterFinished: %s, template: {spec: {restartPolicy: Never,
  containers: [{name: main, image: %q, command: [%q]}]}}, %s}`,
		j.name, j.annotations, j.metadata, cmp.Or(j.ttl, "null"), cmp.Or(j.image, "task:1"), cmp.Or(j.command, "true"), j.spec)
}

func trackedBy(app, namespace, job string) string {
	return fmt.Sprintf(`argocd.argoproj.io/tracking-id: "%s:batch/Job:%s/%s"`, app, namespace, job)
}

const (
	preSync         = "argocd.argoproj.io/hook: PreSync"
	postDelete      = "argocd.argoproj.io/hook: PostDelete"
	preDelete       = "argocd.argoproj.io/hook: PreDelete"
	keep            = "hookhealth.io/keep: 'true'"
	forced          = "argocd.argoproj.io/sync-options: Force=true"
	recreated       = "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'"
	finalized       = "finalizers: [argocd.argoproj.io/hook-finalizer]"
	cascades        = "metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}"
	serverSideDiffs = "metadata: {annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=true}}"
	selfHeals       = "spec: {syncPolicy: {automated: {prune: true, selfHeal: true}}}"
)

func configMap(value string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {value: %q}", value)
}

func workflow(annotations, strategy string) string {
	return fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: a, annotations: {%s}}, spec: {ttlStrategy: %s}}", annotations, strategy)
}
