package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/checksum"
)

// checkInstallable looks at a config that merge or generate has made. It fails if
// Kubernetes would refuse it, and notes what may go wrong on the way to Argo CD.
func checkInstallable(cmd *cobra.Command, name string, config []byte) error {
	source, err := argocdcm.Parse(name, config)
	if err != nil {
		return err
	}
	if source.HidesAllKinds() {
		notef(cmd, "%s: the operator hides the ignoreDifferences for */* in resource.customizations, "+
			"because spec.resourceIgnoreDifferences has no all; add `all: {}` to that field", name)
	}
	excess := source.Excess()
	switch {
	case excess == nil:
	case excess.IsFatal:
		return fmt.Errorf("%s: %s; %s", name, excess.Problem, excess.Fix)
	case checksum.OriginOf(yamlfile.Text(config)) == checksum.Generated:
		// An annotation in a generated file would count as an edit.
		notef(cmd, "%s: %s; %s in a file of your own", name, excess.Problem, excess.Fix)
	default:
		notef(cmd, "%s: %s; %s", name, excess.Problem, excess.Fix)
	}
	return nil
}
