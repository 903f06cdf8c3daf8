package argocdcm

import (
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An Excess is a limit of Kubernetes that an argocd-cm is too large for.
type Excess struct {
	// IsFatal is set if it cannot be stored at all. Otherwise only a client-side apply fails.
	IsFatal      bool
	Problem, Fix string
}

// Excess returns the limit that the source passes, or nil. It measures only what is
// in this file, so with the keys of a chart or a base, the limits come sooner.
func (s *Source) Excess() *Excess {
	annotations, place := s.annotations()
	object := s.object(annotations)
	stored := kube.DataSize(kube.Fields{"apiVersion": "v1", "kind": "ConfigMap", "data": s.values(), "binaryData": object["binaryData"]})
	if stored > corev1.MaxSecretSize {
		return &Excess{
			IsFatal: true,
			Problem: fmt.Sprintf("%s has %d KiB of values, and Kubernetes stores at most 1024 KiB", s.subject(), kube.KiB(stored)),
			Fix:     "leave out some checks, or give kinds that share a script one wildcard check",
		}
	}

	options := annotations.Get(argocd.SyncOptionsAnnotation).Text()
	keepsNoCopy := strings.Contains(options, argocd.SyncOptionServerSide) || strings.Contains(options, argocd.SyncOptionReplace)
	applied := kube.AppliedSize(object)
	if keepsNoCopy || applied <= validation.TotalAnnotationSizeLimitB {
		return nil
	}
	return &Excess{
		Problem: fmt.Sprintf("a client-side apply of %s needs %d KiB of annotations, and fails over 256 KiB",
			s.subject(), kube.KiB(applied)),
		Fix: fmt.Sprintf("use kubectl apply --server-side, and for Argo CD add %s: ServerSideApply=true under %s",
			argocd.SyncOptionsAnnotation, place),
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

// annotations returns the annotations of the object that gets applied, and their path.
func (s *Source) annotations() (node *yamlfile.Node, path string) {
	if s.Form == HelmValues {
		return s.Root.Get("configs", "cm", "annotations"), "configs.cm.annotations"
	}
	return s.Root.Get("metadata", "annotations"), "metadata.annotations"
}

// object returns the one that gets applied, as far as this file tells.
func (s *Source) object(annotations *yamlfile.Node) kube.Fields {
	object := kube.Fields{"apiVersion": "v1", "kind": "ConfigMap"}
	metadata := map[string]any{"name": argocd.ConfigMapName, "annotations": annotations.Decode()}
	if s.Form == ConfigMap || s.Form == Operator {
		written, _ := s.Root.Decode().(map[string]any)
		maps.Copy(object, written)
		maps.Copy(metadata, object.At("metadata"))
	} else {
		object["data"] = s.Data()
	}
	object["metadata"] = metadata
	return object
}

func (s *Source) values() map[string]any {
	values := map[string]any{}
	for key, value := range s.Data() {
		values[key] = value
	}
	return values
}
