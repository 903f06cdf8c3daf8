package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/scaffold"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init GROUP/KIND",
		Short: "Start a check of your own: a rule file and fixtures",
		Long: `Start a check of your own: a rule file under rules/, and fixtures under checks/. Objects
that are piped in become the fixtures, spec and all, so read them before you commit them.`,
		Example: `  kubectl get databases -A -o yaml | hookhealth init example.com/Database
  hookhealth test checks --rules rules`,
		Args: usage(1, 1),
	}
	out := &outFlags{}
	cmd.Flags().StringVar(&out.dir, "out", ".", "write under `DIR`")
	cmd.Flags().BoolVar(&out.force, "force", false, "replace files that exist")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !kindPattern.MatchString(args[0]) {
			return fmt.Errorf("%q is no kind; write it as example.com/Database, without a version", args[0])
		}
		gk := health.GroupKind(args[0])
		noteOddKind(cmd, gk)
		objects, err := pipedObjects(cmd, gk)
		if err != nil {
			return err
		}
		if objects == nil {
			notef(cmd, "no objects were piped in, so the fixtures are made up")
		}
		if slices.ContainsFunc(health.Builtin(), func(c health.Check) bool { return c.GroupKind == gk }) {
			notef(cmd, "these rules would replace hookhealth's own check for %s, which knows that kind better", gk)
		}
		files, err := scaffold.Files(gk, objects)
		if err == nil {
			err = out.write(cmd, files)
		}
		if err == nil {
			notef(cmd, "edit the rules, check the expectations, and run: hookhealth test %s --rules %s",
				filepath.Join(out.dir, scaffold.ChecksDir), filepath.Join(out.dir, scaffold.RulesDir))
		}
		return err
	}
	return cmd
}

// pipedObjects returns nothing if standard input is a terminal.
func pipedObjects(cmd *cobra.Command, gk health.GroupKind) (objects []map[string]any, err error) {
	if file, ok := cmd.InOrStdin().(*os.File); ok {
		if info, err := file.Stat(); err != nil || info.Mode()&fs.ModeCharDevice != 0 {
			return nil, nil // a closed input is no input
		}
	}
	for doc, err := range yamlfile.Split(stdinName, yamlfile.Limit(cmd.InOrStdin())) {
		if err != nil {
			return nil, err
		}
		found, err := doc.Objects()
		if err != nil {
			return nil, err
		}
		for _, obj := range found {
			if other := health.GroupKindOf(obj); other != gk {
				return nil, doc.Pos().Errorf("this is a %s, and not a %s; pipe in only that kind", other, gk)
			}
		}
		objects = append(objects, found...)
	}
	return objects, nil
}
