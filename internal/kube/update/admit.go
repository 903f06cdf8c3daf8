package update

import (
	"encoding/base64"
	"maps"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// admit returns what the API server stores when it is sent an object. Live is nil if the object is new.
// Beyond the defaults, this is what Argo CD's own comparison does not foresee.
func (c Cluster) admit(sent, live kube.Fields) kube.Fields {
	if serverType(sent) == nil {
		if versions := c.CRDs.Versions(sent); len(versions) > 0 {
			return versions[0].Defaulted(sent)
		}
		return sent
	}
	obj := read(withoutStringData(sent), asStored)
	spec := obj.At("spec")
	switch health.GroupKindOf(obj) {
	case service:
		admitService(spec, live.At("spec"))
	case claim:
		mirrorDataSource(spec)
	case pod:
		fill(spec, object{"serviceAccountName": "default", "serviceAccount": "default"})
	case statefulSet:
		for _, template := range spec.List("volumeClaimTemplates") {
			if template != nil {
				template["apiVersion"], template["kind"] = "v1", "PersistentVolumeClaim"
			}
		}
	}
	return obj
}

// withoutStringData moves a Secret's stringData into its data.
func withoutStringData(obj kube.Fields) kube.Fields {
	if health.GroupKindOf(obj) != secret || obj.At("stringData") == nil {
		return obj
	}
	data := object{}
	maps.Copy(data, obj.At("data"))
	for key, value := range obj.At("stringData") {
		if text, isText := value.(string); isText {
			value = base64.StdEncoding.EncodeToString([]byte(text))
		}
		data[key] = value
	}
	obj = maps.Clone(obj)
	obj["data"] = data
	delete(obj, "stringData")
	return obj
}

// withGeneratedLabel gives a Job's template one of the labels that the server adds to it,
// since an update can take those away by dropping what holds them.
func withGeneratedLabel(obj kube.Fields) kube.Fields {
	if health.GroupKindOf(obj) != job || obj.Get("spec", "manualSelector") == true {
		return obj
	}
	return fieldpath.With(obj, []string{"spec", "template", "metadata", "labels", batchv1.ControllerUidLabel}, "generated")
}
