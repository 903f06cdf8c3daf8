package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
)

type generateFlags struct {
	checks *bundleFlags
	format *choice[generator.Format]
	out    *outFlags
	list   bool
}

func generateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Print the health checks as a patch to argocd-cm",
		Example: `  hookhealth generate > argocd-cm.patch.yaml
  hookhealth generate --format kustomize --out components/hookhealth`,
		Args: usage(0, 0),
	}
	f := &generateFlags{
		checks: addBundleFlags(cmd),
		format: addChoice(cmd, "format", "", "what to generate", generator.Formats()...),
		out:    addOutFlags(cmd),
	}
	cmd.Flags().BoolVar(&f.list, "list", false, "list the built-in and optional checks, and generate nothing")
	cmd.RunE = f.run
	return cmd
}

func (f *generateFlags) run(cmd *cobra.Command, _ []string) error {
	if f.list && f.out.dir != "" {
		return errors.New("--list writes no files; leave out --out")
	}
	if f.list {
		return listChecks(cmd.OutOrStdout())
	}
	bundle, err := f.checks.bundle()
	if err != nil {
		return err
	}
	files, err := bundle.Render(f.format.value, f.checks.version.Version)
	if err != nil {
		return err
	}
	// Every other format is a single file, which holds argocd-cm.
	if f.format.value != generator.Scripts {
		if err := checkInstallable(cmd, files[0].Path, files[0].Content); err != nil {
			return err
		}
	}
	switch {
	case f.out.dir != "":
		return f.out.write(cmd, files)
	case f.format.value == generator.Scripts:
		return printScripts(cmd.OutOrStdout(), files)
	default:
		_, err := cmd.OutOrStdout().Write(files[0].Content)
		return err
	}
}

// printScripts prints each script under a Lua comment that gives its path.
func printScripts(w io.Writer, files []generator.File) error {
	for _, file := range files {
		if _, err := fmt.Fprintf(w, "-- %s\n%s\n", file.Path, file.Content); err != nil {
			return err
		}
	}
	return nil
}
