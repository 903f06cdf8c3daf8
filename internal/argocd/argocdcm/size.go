package argocdcm

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const syncOptions = "argocd.argoproj.io/sync-options"

// An Excess is a limit of Kubernetes that an argocd-cm is too large for.
type Excess struct {
	// IsFatal is set if it cannot be stored at all. Otherwise only a client-side apply fails.
	IsFatal      bool
	Problem, Fix string
}

// Excess returns the limit that the source passes, or nil. It measures only what is
// in this file, so with the keys of a chart or a base, the limits come sooner.
func (s *Source) Excess() *Excess {
	// The API server adds up the values of a ConfigMap, without their keys.
	stored := 0
	for _, value := range s.Data() {
		stored += len(value)
	}
	for _, field := range s.Root.Get("binaryData").Fields() {
		stored += base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(field.Text(), "=")))
	}
	if stored > corev1.MaxSecretSize {
		return &Excess{
			IsFatal: true,
			Problem: fmt.Sprintf("%s has %d KiB of values, and Kubernetes stores at most 1024 KiB", s.subject(), kib(stored)),
			Fix:     "leave out some checks, or give kinds that share a script one wildcard check",
		}
	}

	annotations, place := s.annotations()
	options := annotations.Get(syncOptions).Text()
	keepsNoCopy := strings.Contains(options, "ServerSideApply=true") || strings.Contains(options, "Replace=true")
	applied := s.appliedSize(annotations)
	if keepsNoCopy || applied <= validation.TotalAnnotationSizeLimitB {
		return nil
	}
	return &Excess{
		Problem: fmt.Sprintf("a client-side apply of %s needs %d KiB of annotations, and fails over 256 KiB",
			s.subject(), kib(applied)),
		Fix: fmt.Sprintf("use kubectl apply --server-side, and for Argo CD add %s: ServerSideApply=true under %s",
			syncOptions, place),
	}
}

func (s *Source) subject() string {
	switch s.Form {
	case HelmValues:
		return "the argocd-cm of configs.cm"
	case Operator:
		return "the ArgoCD resource with its argocd-cm"
	default:
		return "ConfigMap argocd-cm"
	}
}

// kib rounds up, so that a size past a limit never reads as the limit.
func kib(bytes int) int { return (bytes + 1023) / 1024 }

// annotations returns the annotations of the object that gets applied, and their path.
func (s *Source) annotations() (node *yamlfile.Node, path string) {
	if s.Form == HelmValues {
		return s.Root.Get("configs", "cm", "annotations"), "configs.cm.annotations"
	}
	return s.Root.Get("metadata", "annotations"), "metadata.annotations"
}

// appliedSize returns the size of the annotations after a client-side apply, which adds
// one that holds the whole object as a line of JSON. Their keys count too.
func (s *Source) appliedSize(annotations *yamlfile.Node) int {
	size := 0
	kept := map[string]string{}
	for _, field := range annotations.Fields() {
		if field.Key() != corev1.LastAppliedConfigAnnotation {
			kept[field.Key()] = field.Text()
			size += len(field.Key()) + len(field.Text())
		}
	}

	object := map[string]any{"apiVersion": "v1", "kind": "ConfigMap"}
	metadata := map[string]any{"name": argocd.ConfigMapName}
	if s.Form == ConfigMap || s.Form == Operator {
		written, _ := s.Root.Decode().(map[string]any)
		maps.Copy(object, written)
		written, _ = written["metadata"].(map[string]any)
		maps.Copy(metadata, written)
	} else {
		object["data"] = s.Data()
	}
	metadata["annotations"] = kept
	object["metadata"] = metadata
	// A value that JSON cannot hold, such as .nan, could not be applied at any size.
	encoded, _ := json.Marshal(object)
	return size + len(corev1.LastAppliedConfigAnnotation) + len(encoded) + len("\n")
}
