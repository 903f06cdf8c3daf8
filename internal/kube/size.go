package kube

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// DataSize adds up the values of a ConfigMap or a Secret, as the API server does. It is 0 for any other object.
func DataSize(object Fields) (size int) {
	plain, encoded := object.At("data"), object.At("binaryData")
	switch object.Text("apiVersion") + "/" + object.Text("kind") {
	case "v1/ConfigMap":
	case "v1/Secret":
		plain, encoded = object.At("stringData"), object.At("data")
	default:
		return 0
	}
	for key := range plain {
		size += len(plain.Text(key))
	}
	for key := range encoded {
		if plain[key] == nil {
			size += base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(strings.ReplaceAll(encoded.Text(key), "\n", ""), "=")))
		}
	}
	return size
}

// AppliedSize returns the size of an object's annotations after a client-side apply, which adds
// one that holds the whole object as a line of JSON. Their keys count too.
func AppliedSize(object Fields) (size int) {
	annotations := Fields{}
	maps.Copy(annotations, object.At("metadata", "annotations"))
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	for key := range annotations {
		size += len(key) + len(annotations.Text(key))
	}

	metadata, copied := Fields{}, maps.Clone(object)
	maps.Copy(metadata, object.At("metadata"))
	metadata["annotations"], copied["metadata"] = annotations, metadata
	// A value that JSON cannot hold, such as .nan, could not be applied at any size.
	encoded, _ := json.Marshal(copied)
	return size + len(corev1.LastAppliedConfigAnnotation) + len(encoded) + len("\n")
}

// KiB rounds up, so that a size past a limit never reads as the limit.
func KiB(bytes int) int { return (bytes + 1023) / 1024 }
