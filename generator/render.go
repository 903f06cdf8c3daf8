package generator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/checksum"
)

// A Format is a way to install a bundle.
type Format string

// The formats.
const (
	Patch      Format = "patch"       // a merge patch for argocd-cm
	HelmValues Format = "helm-values" // values for argo-helm's argo-cd chart
	Operator   Format = "operator"    // fields of argocd-operator's ArgoCD resource
	Kustomize  Format = "kustomize"   // a Kustomize Component
	Scripts    Format = "scripts"     // <group>/<Kind>/health.lua
)

// Formats returns every format.
func Formats() []Format { return []Format{Patch, HelmValues, Operator, Kustomize, Scripts} }

// A File is part of a rendered bundle. Its path is relative and uses slashes.
type File struct {
	Path    string
	Content []byte
}

// A template is a file that the bundle is merged into.
type template struct{ path, usage, skeleton string }

const emptyConfigMap = `apiVersion: v1
kind: ConfigMap
metadata:
  name: ` + argocd.ConfigMapName + `
  labels:
    app.kubernetes.io/part-of: argocd
data: {}
`

var templates = map[Format]template{
	Patch: {
		path: "argocd-cm.patch.yaml",
		usage: `This is a patch. Apply it with

  kubectl -n argocd patch configmap argocd-cm --patch-file argocd-cm.patch.yaml

or list it under patches in Kustomize, with target: {kind: ConfigMap, name: argocd-cm}.
Do not use a client-side "kubectl apply": that would drop your other keys.`,
		skeleton: emptyConfigMap,
	},
	HelmValues: {
		path:     "values.yaml",
		usage:    `Pass this to the argo-cd chart with --values, after your own values.`,
		skeleton: "configs:\n  cm: {}\n",
	},
	Operator: {
		path: "argocd.patch.yaml",
		usage: `This is a patch for the ArgoCD resource. Its lists replace yours whole. Apply it with

  kubectl -n argocd patch argocd NAME --type merge --patch-file argocd.patch.yaml`,
		skeleton: "apiVersion: argoproj.io/v1beta1\nkind: ArgoCD\nspec: {}\n",
	},
	Kustomize: {
		path:     "kustomization.yaml",
		usage:    `Save this as kustomization.yaml in a folder, and list that folder under components.`,
		skeleton: emptyConfigMap,
	},
}

// Render returns the bundle's files, which are the same bytes every time. The
// scripts are alike for every version; the advice at the top differs.
func (b *Bundle) Render(format Format, version argocd.Version) ([]File, error) {
	if format == Scripts {
		return b.scriptFiles(), nil
	}
	t, ok := templates[format]
	if !ok {
		return nil, fmt.Errorf("unknown format %q; %s", format, suggest.From(format, Formats()))
	}
	merged, err := b.Merge(t.path, []byte(t.skeleton))
	if err != nil {
		return nil, err
	}
	body := string(merged.Content)
	if format == Kustomize {
		body = component(body)
	}
	return []File{{Path: t.path, Content: []byte(checksum.Add(b.header(t.usage, version) + body))}}, nil
}

// scriptFiles lays the scripts out as Argo CD does its own, where "_" in a
// folder's name stands for a wildcard.
func (b *Bundle) scriptFiles() []File {
	var files []File
	for _, gk := range b.kinds() {
		folder := strings.ReplaceAll(string(gk), "*", "_")
		files = append(files, File{Path: folder + "/health.lua", Content: []byte(b.entries[gk].Health)})
	}
	return files
}

// component wraps a patch in a Kustomize Component. It names a target, so that
// the patch matches argocd-cm in any namespace or none.
func component(patch string) string {
	const typeMeta = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
	target := yamlfile.Map{
		{Key: "kind", Value: yamlfile.String("ConfigMap")},
		{Key: "name", Value: yamlfile.String(argocd.ConfigMapName)},
	}
	entry := yamlfile.Map{
		{Key: "target", Value: target},
		{Key: "patch", Value: yamlfile.String(patch)},
	}
	return typeMeta + yamlfile.Format(yamlfile.Map{{Key: "patches", Value: yamlfile.List{entry}}})
}

// header returns the comment at the top of a file: how to apply it, and its side effects.
func (b *Bundle) header(usage string, version argocd.Version) string {
	paragraphs := []string{
		fmt.Sprintf("%s: health checks for Argo CD %s.", checksum.GeneratedMark, version),
		usage,
		`These keys replace any of yours with the same name, ignore lists included.
"hookhealth merge" adds them to your own file instead, and keeps those lists.`,
	}
	if slices.ContainsFunc(b.kinds(), health.GroupKind.IsGlob) {
		paragraphs = append(paragraphs,
			"Wildcard kinds need the key resource.customizations, so all of yours under it is replaced.")
	}
	if version.Has(argocd.MissingResources) {
		paragraphs = append(paragraphs,
			"On this version, an app is Missing while an object of one of these kinds is absent.")
	}
	var text strings.Builder
	for line := range strings.SplitSeq(strings.Join(paragraphs, "\n\n"), "\n") {
		text.WriteString(strings.TrimSpace("# "+line) + "\n")
	}
	return text.String()
}
