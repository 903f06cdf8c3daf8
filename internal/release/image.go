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
// and nothing else: a Pod is given its cluster's CA.
func ociImage(binary []byte, goos, arch string) ([]byte, error) {
	var entries []entry
	var errs []error
	add := func(name string, content []byte) { entries = append(entries, entry{name, 0o644, content}) }
	encode := func(value any) []byte {
		content, err := json.Marshal(value)
		errs = append(errs, err)
		return content
	}
	blob := func(mediaType string, content []byte) oci.Descriptor {
		d := oci.Descriptor{MediaType: mediaType, Digest: digest.FromBytes(content), Size: int64(len(content))}
		add(path.Join(oci.ImageBlobsDir, d.Digest.Algorithm().String(), d.Digest.Encoded()), content)
		return d
	}

	platform, versioned := oci.Platform{OS: goos, Architecture: arch}, specs.Versioned{SchemaVersion: 2}
	layer := tarOf(entry{"hookhealth", 0o755, binary})
	manifest := blob(oci.MediaTypeImageManifest, encode(oci.Manifest{
		Versioned: versioned, MediaType: oci.MediaTypeImageManifest,
		Layers: []oci.Descriptor{blob(oci.MediaTypeImageLayerGzip, compress(layer))},
		Config: blob(oci.MediaTypeImageConfig, encode(oci.Image{
			Platform: platform,
			RootFS:   oci.RootFS{Type: "layers", DiffIDs: []digest.Digest{digest.FromBytes(layer)}},
			Config: oci.ImageConfig{
				Entrypoint: []string{"/hookhealth"}, User: "65532:65532",
				Labels: map[string]string{oci.AnnotationVersion: *version, oci.AnnotationLicenses: "Apache-2.0"},
			},
		})),
	}))
	manifest.Platform, manifest.Annotations = &platform, map[string]string{oci.AnnotationRefName: *version}
	add(oci.ImageIndexFile, encode(oci.Index{Versioned: versioned, MediaType: oci.MediaTypeImageIndex, Manifests: []oci.Descriptor{manifest}}))
	add(oci.ImageLayoutFile, encode(oci.ImageLayout{Version: oci.ImageLayoutVersion}))
	return tarOf(entries...), errors.Join(errs...)
}
