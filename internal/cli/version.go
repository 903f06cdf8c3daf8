package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in a release build.
var release string

func version() string {
	return fmt.Sprintf("%s %s/%s", cmp.Or(release, moduleVersion(), "dev"), runtime.GOOS, runtime.GOARCH)
}

// moduleVersion returns the version that Go recorded in the binary, or "".
func moduleVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "(devel)" {
		return ""
	}
	return info.Main.Version
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print hookhealth's version",
		Args:  usage(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "hookhealth", version())
			return err
		},
	}
}
