// Package appset turns an ApplicationSet into its Applications, as Argo CD's controller does.
//
// Start with [Expand]. It knows the generators whose answer is in a repository, and leaves out
// those that ask a service.
package appset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A World is what generators can ask about.
type World struct {
	Version argocd.Version
	// Clusters are those that Argo CD has a Secret for.
	Clusters []argocd.Cluster
	Tree     func(url, revision string) (*source.Tree, error)
}

// An Expansion is what a set gives.
type Expansion struct {
	// Applications are unstructured.
	Applications []map[string]any
	// Unknown says why some may be missing. It is nil or a [source.UnknownError].
	Unknown error
	// UsesClusters is set if the result depends on the clusters, even if that is an error.
	UsesClusters bool
}

// maxApplications bounds what a few nested matrices can multiply to.
const maxApplications = 10_000

type spec struct {
	Generators           []generator    `json:"generators"`
	Template             map[string]any `json:"template"`
	TemplatePatch        string         `json:"templatePatch"`
	GoTemplate           bool           `json:"goTemplate"`
	GoTemplateOptions    []string       `json:"goTemplateOptions"`
	ApplyNestedSelectors bool           `json:"applyNestedSelectors"`
	SyncPolicy           struct {
		PreserveResourcesOnDeletion bool `json:"preserveResourcesOnDeletion"`
	} `json:"syncPolicy"`
}

// A set is one that is being expanded.
type set struct {
	spec
	World
	// strict are templates that fail on a missing key.
	templates, strict *templates
	usesClusters      *bool
}

// Expand reads an unstructured ApplicationSet. An error stops the whole set, as it does in Argo CD.
func Expand(object kube.Fields, world World) (e Expansion, err error) {
	s := set{World: world, usesClusters: new(bool)}
	defer func() { e.UsesClusters = *s.usesClusters }()
	if err := kube.Convert(object["spec"], &s.spec); err != nil {
		return e, err
	}
	if s.templates, err = newTemplates(s.GoTemplate, s.GoTemplateOptions); err != nil {
		return e, err
	}
	s.strict, _ = newTemplates(s.GoTemplate, []string{"missingkey=error"}) // The option is valid.
	for _, g := range s.Generators {
		if len(g) == 0 {
			continue
		}
		all, err := s.generate(g, nil, 0)
		if source.IsUnknown(err) {
			e.Unknown = cmp.Or(e.Unknown, err)
			continue
		}
		if err != nil {
			return Expansion{}, err
		}
		template := fillIn(g.template(), s.Template)
		for _, p := range all {
			app, err := s.application(template, p)
			if err != nil {
				return Expansion{}, err
			}
			if namespace := object.Text("metadata", "namespace"); namespace != "" {
				kube.Fields(app).At("metadata")["namespace"] = namespace
			}
			e.Applications = append(e.Applications, app)
		}
	}
	return e, nil
}

// fillIn returns a generator's template, with the set's wherever that says nothing.
func fillIn(own, base map[string]any) map[string]any {
	filled := map[string]any{}
	maps.Copy(filled, base)
	for key, value := range own {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			// Argo CD holds a valuesObject as one text.
			if below, isMap := base[key].(map[string]any); isMap && key != "valuesObject" {
				value = fillIn(value, below)
			}
			filled[key] = value
		case []any:
			if len(value) > 0 {
				filled[key] = value
			}
		default:
			if _, isInBase := base[key]; !isInBase || value != "" && value != false && value != int64(0) {
				filled[key] = value
			}
		}
	}
	return filled
}

func (s set) application(template map[string]any, p params) (map[string]any, error) {
	metadata := map[string]any{}
	for _, key := range []string{"name", "labels", "annotations", "finalizers"} {
		if value := kube.Fields(template).Get("metadata", key); value != nil {
			metadata[key] = value
		}
	}
	app := map[string]any{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": template["spec"]}
	if len(p) > 0 {
		if finalizers, _ := metadata["finalizers"].([]any); len(finalizers) == 0 && !s.SyncPolicy.PreserveResourcesOnDeletion {
			metadata["finalizers"] = []any{argocd.ResourcesFinalizer}
		}
		filled, err := s.templates.fillAll(app, p)
		if err != nil {
			return nil, err
		}
		app = filled.(map[string]any)
	}
	if s.TemplatePatch == "" {
		return app, nil
	}
	return s.patch(app, p)
}

func (s set) patch(app map[string]any, p params) (patched map[string]any, err error) {
	text, err := s.templates.fill(s.TemplatePatch, p)
	if err != nil {
		return nil, err
	}
	var encoded json.RawMessage
	var patch map[string]any
	if err := yamlfile.Unmarshal(text, &encoded); err != nil {
		return nil, fmt.Errorf("templatePatch: %s", yamlfile.WithoutValues(err.Error()))
	}
	// The merge changes what it is given, which may be the template itself.
	if err = cmp.Or(kube.Convert(encoded, &patch), kube.Convert(app, &patched)); err == nil {
		patched, err = strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(patched, patch, applicationLists{})
	}
	if err != nil {
		return nil, fmt.Errorf("templatePatch: %w", err)
	}
	spec := kube.Fields(patched).At("spec")
	if spec == nil || kube.Fields(patched).At("metadata") == nil {
		return nil, errors.New("templatePatch removes the metadata or the spec")
	}
	spec["project"] = kube.Fields(app).Get("spec", "project")
	return patched, nil
}

// applicationLists tells a strategic merge that an Application's lists are replaced, but for its finalizers.
type applicationLists struct{}

func (applicationLists) Name() string { return "Application" }

func (l applicationLists) LookupPatchMetadataForStruct(string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	return l, strategicpatch.PatchMeta{}, nil
}

func (l applicationLists) LookupPatchMetadataForSlice(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	var meta strategicpatch.PatchMeta
	if key == "finalizers" {
		meta.SetPatchStrategies([]string{"merge"})
	}
	return l, meta, nil
}
