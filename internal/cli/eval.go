package cli

import (
	"errors"
	"iter"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/parallel"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/scripts"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval FILE...",
		Short: "Show the health that Argo CD would give each object",
		Long: `Show the health that Argo CD would give each object, which key answered, and what that does
to a sync. The scripts are hookhealth's, or those in --config. The exit code does not depend
on the health.`,
		Example: `  kubectl get jobs -o yaml | hookhealth eval -
  hookhealth eval --config argocd-cm.yaml database.yaml`,
		Args: usage(1, -1),
	}
	checks := addBundleFlags(cmd)
	format := addChoice(cmd, "output", "o", "format", report.Text, report.JSON)
	config := cmd.Flags().String("config", "", configHelp)
	openLibs := cmd.Flags().Bool("open-libs", false, openLibsHelp)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *config == stdinPath && slices.Contains(paths, stdinPath) {
			return errors.New("standard input can hold the config or the objects, not both")
		}
		set, err := loadScripts(cmd, *config, checks, lua.Options{OpenLibs: *openLibs, Version: checks.version.Version})
		if err != nil {
			return err
		}
		return evaluate(cmd, eval.Evaluator{Scripts: set, Version: checks.version.Version}, paths, format.value)
	}
	return cmd
}

func loadScripts(cmd *cobra.Command, config string, checks *bundleFlags, options lua.Options) (*scripts.Set, error) {
	if config == "" {
		bundle, err := checks.bundle()
		if err != nil {
			return nil, err
		}
		return scripts.NewSet(bundle.Customizations(), nil, options), nil
	}
	if err := checks.notWith(config); err != nil {
		return nil, err
	}
	name, content, err := readInput(cmd, config)
	if err != nil {
		return nil, err
	}
	return scripts.Parse(name, content, options)
}

// evaluate goes on past a document that it cannot read.
func evaluate(cmd *cobra.Command, evaluator eval.Evaluator, paths []string, format report.Format) error {
	type outcome struct {
		evaluations []eval.Evaluation
		err         error
	}
	var read atomic.Bool
	outcomes := parallel.Map(documents(cmd, paths), func(d document) (o outcome) {
		read.Store(true)
		if o.err = d.err; o.err == nil {
			o.evaluations, o.err = evaluator.Document(d.Document)
		}
		return o
	})
	out := report.NewEvaluations(cmd.OutOrStdout(), format)
	var unreadable error
	for o := range outcomes {
		if err := out.Write(o.evaluations); err != nil {
			return err
		}
		if o.err != nil {
			notef(cmd, "%v", o.err)
			unreadable = errReported
		}
	}
	if !read.Load() { // as when the command before a pipe has failed
		return errors.New("the input is empty")
	}
	if unreadable != nil && out.Count() == 0 {
		return unreadable
	}
	if out.Count() == 0 {
		notef(cmd, "the input holds no objects")
	}
	if err := out.Close(); err != nil {
		return err
	}
	return unreadable
}

type document struct {
	*yamlfile.Document
	err error
}

func documents(cmd *cobra.Command, paths []string) iter.Seq[document] {
	return func(yield func(document) bool) {
		each := func(path string) bool {
			name, input := stdinName, cmd.InOrStdin()
			if path != stdinPath {
				file, err := os.Open(path)
				if err != nil {
					return yield(document{err: yamlfile.FileError(path, err)})
				}
				defer file.Close()
				name, input = path, file
			}
			for doc, err := range yamlfile.Split(name, input) {
				if !yield(document{doc, err}) {
					return false
				}
			}
			return true
		}
		for _, path := range paths {
			if !each(path) {
				return
			}
		}
	}
}
