package lint

import (
	"slices"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/config"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var (
	missingLabel    = Rule{ID: "missing-label", Severity: Error, Doc: "An `argocd-cm` read from a cluster lacks the `part-of` label, without which Argo CD cannot see it. Any other file may be a patch, which needs none."}
	operatorReverts = Rule{ID: "operator-reverts", Severity: Note, Doc: "The operator owns this ConfigMap, and reverts edits to it."}
	olderHelmKey    = Rule{ID: "older-helm-key", Severity: Note, Doc: "Customizations are under `server.config`, which current argo-helm charts do not read."}
	presetReplaced  = Rule{ID: "preset-replaced", Severity: Note, Doc: "Helm values set `ignoreResourceUpdates.all` without `/status`, which replaces the chart's own entry."}
	blobReplaced    = Rule{ID: "blob-replaced", Severity: Note, Doc: "A patch in a kustomization sets the blob, which replaces the base's whole."}
)

func (c *cm) checkInstaller() {
	switch c.Form {
	case config.ConfigMap:
		c.checkLiveConfigMap()
	case config.HelmValues:
		c.checkHelmValues()
	case config.Operator:
		for _, field := range c.Root.Get("spec").Fields() {
			near, ok := suggest.Closest(field.Key(), []string{"resourceHealthChecks", "resourceIgnoreDifferences", "resourceActions", "extraConfig"})
			if ok && near != field.Key() {
				c.report(unknownField, field.Pos(), "the operator has no such field, and Kubernetes drops it", "rename it to "+near)
			}
		}
		for _, item := range c.Root.Get("spec", "resourceHealthChecks").Items() {
			c.checkFields(item, "group", "kind", "check")
		}
	case config.Overlay:
	}
	if blob, ok := c.Entry(argocd.BlobKey); ok && c.IsPatch {
		c.report(blobReplaced, blob.Node.Pos(), "this replaces everything that the base has under "+argocd.BlobKey,
			"use a key for each kind, or repeat the base's entries here")
	}
}

func (c *cm) checkLiveConfigMap() {
	const label = "app.kubernetes.io/part-of"
	metadata := c.Root.Get("metadata")
	if metadata.Get("uid").Exists() && metadata.Get("name").Text() == config.Name && metadata.Get("labels", label).Text() != "argocd" {
		c.report(missingLabel, metadata.Pos(), "Argo CD cannot see this ConfigMap, and reports that argocd-cm is not found", "add the label "+label+": argocd")
	}
	owners := metadata.Get("ownerReferences")
	if slices.ContainsFunc(owners.Items(), func(n *yamlfile.Node) bool { return n.Get("kind").Text() == "ArgoCD" }) {
		c.report(operatorReverts, owners.Pos(), "the operator reverts any edit to this ConfigMap", "make changes in the ArgoCD resource")
	}
}

func (c *cm) checkHelmValues() {
	older := c.Root.Get("server", "config")
	if slices.ContainsFunc(older.Fields(), func(n *yamlfile.Node) bool { return config.Resembles(n.Key()) }) {
		c.report(olderHelmKey, older.Pos(), "current argo-cd charts do not read server.config", "move these keys to configs.cm when you upgrade the chart")
	}
	all := argocd.Key{Field: argocd.IgnoreResourceUpdates, GroupKind: "*/*"}
	if e, ok := c.Entry(all.String()); ok && !slices.Contains(c.loaded[all.GroupKind].IgnoreResourceUpdates.JSONPointers, "/status") {
		c.report(presetReplaced, e.Node.Pos(), "this replaces the chart's own entry, so every change of status refreshes an Application", "add /status under jsonPointers")
	}
}
