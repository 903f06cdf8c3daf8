package main

import (
	"encoding/json"
	"errors"
	"path"

	"github.com/opencontainers/go-digest"
	"github.com/opencontainers/image-spec/specs-go"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
)

// ociImage returns an OCI image layout, as a tar file. The image holds the binary
// and nothing else. The binary carries its own root certificates. The user is
// numeric, so that a kubelet can tell that it is not root.
func ociImage(binary []byte, p platform, version string) ([]byte, error) {
	var l layout
	target := oci.Platform{OS: p.os, Architecture: p.arch}
	versioned := specs.Versioned{SchemaVersion: 2}

	files := tarOf(entry{name: "hookhealth", mode: 0o755, content: binary})
	layer := l.addBlob(oci.MediaTypeImageLayerGzip, compress(files))
	config := l.addBlob(oci.MediaTypeImageConfig, l.encode(oci.Image{
		Platform: target,
		RootFS:   oci.RootFS{Type: "layers", DiffIDs: []digest.Digest{digest.FromBytes(files)}},
		Config: oci.ImageConfig{
			Entrypoint: []string{"/hookhealth"},
			User:       "65532:65532",
			Labels:     map[string]string{oci.AnnotationVersion: version, oci.AnnotationLicenses: "Apache-2.0"},
		},
	}))
	manifest := l.addBlob(oci.MediaTypeImageManifest, l.encode(oci.Manifest{
		Versioned: versioned,
		MediaType: oci.MediaTypeImageManifest,
		Layers:    []oci.Descriptor{layer},
		Config:    config,
	}))
	manifest.Platform = &target
	manifest.Annotations = map[string]string{oci.AnnotationRefName: version}

	l.add(oci.ImageIndexFile, l.encode(oci.Index{
		Versioned: versioned,
		MediaType: oci.MediaTypeImageIndex,
		Manifests: []oci.Descriptor{manifest},
	}))
	l.add(oci.ImageLayoutFile, l.encode(oci.ImageLayout{Version: oci.ImageLayoutVersion}))
	return tarOf(l.entries...), l.err
}

// A layout gathers the files of an image, and any errors in encoding them.
type layout struct {
	entries []entry
	err     error
}

func (l *layout) add(name string, content []byte) {
	l.entries = append(l.entries, entry{name: name, mode: 0o644, content: content})
}

// addBlob adds content under its digest, and returns a reference to it.
func (l *layout) addBlob(mediaType string, content []byte) oci.Descriptor {
	sum := digest.FromBytes(content)
	l.add(path.Join(oci.ImageBlobsDir, sum.Algorithm().String(), sum.Encoded()), content)
	return oci.Descriptor{MediaType: mediaType, Digest: sum, Size: int64(len(content))}
}

func (l *layout) encode(value any) []byte {
	content, err := json.Marshal(value)
	l.err = errors.Join(l.err, err)
	return content
}
