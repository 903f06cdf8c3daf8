package cli

import (
	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/report"
)

// reportDrift prints what a merge would change.
func reportDrift(cmd *cobra.Command, name string, before, after []byte, cure string) error {
	if err := report.Drift(cmd.OutOrStdout(), name, customizationsIn(name, before), customizationsIn(name, after)); err != nil {
		return err
	}
	notef(cmd, "%s is out of date; run merge %s", name, cure)
	return nil
}

// customizationsIn reads one side of a merge, which has already loaded both. So the only
// failure is a file that, with its last customization gone, no longer looks like argocd-cm.
func customizationsIn(name string, content []byte) argocd.Customizations {
	source, err := argocdcm.Parse(name, content)
	if err != nil {
		return nil
	}
	loaded, _ := argocd.Load(source.Data())
	return loaded
}
