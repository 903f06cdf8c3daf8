package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
)

// sourceFlag is --argocd-source, or the like of it for another Argo CD.
type sourceFlag struct{ name, dir string }

func (f *sourceFlag) add(cmd *cobra.Command, name string) {
	f.name = name
	cmd.Flags().StringVar(&f.dir, name, "", "read Argo CD's own Lua checks from `DIR`, a checkout of its source")
	cobra.CheckErr(cmd.MarkFlagDirname(name))
}

// open returns the source, or nil if the flag was not given. A version that was
// not given becomes the source's own, so call it before reading the version.
func (f *sourceFlag) open(cmd *cobra.Command, version *versionFlag) (*builtin.Source, error) {
	if f.dir == "" {
		return nil, nil
	}
	// A source on the command line is more to be trusted than the project's version.
	asked := version.Version
	if cmd.Flags().Changed(f.name) && f.name == "argocd-source" && projectSetting(cmd, "argocd-version") != nil {
		asked = argocd.Version{}
	}
	source, err := builtin.OpenSource(f.dir, asked)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", originOf(cmd, f.name), err)
	}
	version.Version = cmp.Or(asked, source.Version, version.Version)
	declared := cmp.Or(source.Version, version.Version)
	if declared.String() != version.Version.String() {
		notef(cmd, "%s: %s holds the checks of Argo CD %s, not of %s; get those with: %s",
			originOf(cmd, f.name), f.dir, declared, version.Version, builtin.SourceCommand(version.Version))
	}
	return source, nil
}
