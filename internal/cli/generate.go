package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
)

func generateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Print the health checks as a patch to argocd-cm",
		Example: `  hookhealth generate > argocd-cm.patch.yaml
  hookhealth generate --format kustomize --out components/hookhealth`,
		Args: usage(0, 0),
	}
	checks := addBundleFlags(cmd)
	format := addChoice(cmd, "format", "", "what to generate", generator.Formats()...)
	out := addOutFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		bundle, err := checks.bundle()
		if err != nil {
			return err
		}
		files, err := bundle.Render(format.value, checks.version.Version)
		switch {
		case err != nil:
			return err
		case out.dir != "":
			return out.write(cmd, files)
		case format.value == generator.Scripts:
			return printScripts(cmd.OutOrStdout(), files)
		}
		_, err = cmd.OutOrStdout().Write(files[0].Content)
		return err
	}
	return cmd
}

func printScripts(w io.Writer, files []generator.File) error {
	for _, file := range files {
		if _, err := fmt.Fprintf(w, "-- %s\n%s\n", file.Path, file.Content); err != nil {
			return err
		}
	}
	return nil
}
