package cli

import (
	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
)

// noteDeadBlob says why the scripts in the operator's old field take no part. It leaves
// any fault in the config for the command itself to report.
func noteDeadBlob(cmd *cobra.Command, name string, config []byte) {
	source, err := argocdcm.Parse(name, config)
	if err == nil && source.DeadBlob != nil {
		notef(cmd, "%s: spec.%s is left out, as the operator has not read it since its 0.8; lint says where to move it",
			source.DeadBlob.Pos(), argocdcm.DeadBlobField)
	}
}
