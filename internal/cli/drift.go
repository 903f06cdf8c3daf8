package cli

import (
	"io"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// reportDrift prints what a merge would change.
func reportDrift(cmd *cobra.Command, name string, before, after []byte, cure string) error {
	diff := udiff.Unified(name, name+" (merged)", yamlfile.Text(before), yamlfile.Text(after))
	if _, err := io.WriteString(cmd.OutOrStdout(), diff); err != nil {
		return err
	}
	notef(cmd, "%s is out of date; run merge %s", name, cure)
	return nil
}
