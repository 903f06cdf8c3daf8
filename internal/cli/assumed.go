package cli

import (
	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// isAssumed reports whether no flag, project file or source has given the version.
func isAssumed(version argocd.Version) bool { return version == argocd.Version{} }

// noteAssumedVersion is for a result that an older Argo CD would not give. The words are the
// same for every command, so that check says them once.
func noteAssumedVersion(cmd *cobra.Command) {
	advice := "give yours with --argocd-version"
	if p := projectOf(cmd); p != nil {
		advice = "set argocdVersion in " + p.File
	}
	notef(cmd, "Argo CD %s is assumed, and some older versions give a different result; %s", argocd.Version{}, advice)
}
