package generator

import (
	"fmt"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A config is a user's file while it is being edited.
type config struct {
	file   *yamlfile.File
	source *argocdcm.Source
	// loaded is what Argo CD would load from the file, and inBlob from its blob alone.
	loaded, inBlob argocd.Customizations
	isEdited       bool
}

func openConfig(file *yamlfile.File) (*config, error) {
	source, err := argocdcm.One(file)
	if err != nil {
		return nil, err
	}
	if err := checkMergeable(source); err != nil {
		return nil, err
	}
	c := &config{file: file}
	return c, c.load(source)
}

// checkMergeable refuses a source that cannot be edited, or that Argo CD would
// never get to see.
func checkMergeable(source *argocdcm.Source) error {
	if source.Form == argocdcm.Overlay {
		return source.Root.Pos().Fault("cannot merge into a JSON patch or a configMapGenerator",
			"add the Component from `generate --format kustomize`")
	}
	create := source.Root.Get("configs", "cm", "create")
	if create.Decode() == false {
		return create.Pos().Fault("with create: false the chart makes no argocd-cm", "merge into the file that does")
	}
	return nil
}

// checkNotEncrypted refuses a file of SOPS's. By default its MAC covers every value
// in the file, even those in plain text, so after any edit it no longer decrypts.
func checkNotEncrypted(file *yamlfile.File) error {
	for _, root := range file.Roots() {
		if root.Get("sops", "mac").Exists() {
			return root.Get("sops").Pos().Fault("the file is encrypted with SOPS, and would not decrypt after a merge",
				"decrypt it, merge, and encrypt it again, or keep the checks in a file that is not encrypted")
		}
	}
	return nil
}

func (c *config) load(source *argocdcm.Source) error {
	loaded, err := source.Load()
	if err != nil {
		return err
	}
	c.source, c.loaded = source, loaded
	// There is no error to handle, since the same text has just been loaded.
	c.inBlob, _ = argocd.Load(map[string]string{argocd.BlobKey: source.Data()[argocd.BlobKey]})
	return nil
}

// apply makes an edit, and reads the file again.
func (c *config) apply(edit *argocdcm.Edit) error {
	if edit.IsEmpty() {
		return nil
	}
	if err := edit.Apply(); err != nil {
		return err
	}
	c.isEdited = true
	return c.load(c.source.Again())
}

// hiddenItems returns what the blob ignores for a kind. Argo CD prefers the kind's own
// key, so a list of ours must repeat these, or it would switch them off.
func (c *config) hiddenItems(gk health.GroupKind) []argocdcm.Ignored {
	if gk.IsGlob() {
		// Its list is the one in the blob.
		return nil
	}
	return argocdcm.IgnoredIn(c.inBlob[gk].IgnoreDifferences)
}

func (c *config) bytes() ([]byte, error) {
	content, err := c.file.Bytes()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.file.Name, err)
	}
	return content, nil
}
