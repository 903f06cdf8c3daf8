package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookhealth/hookhealth/internal/project"
)

// A filler gives a command what the project file says, and returns its arguments.
type filler func(cmd *cobra.Command, p *project.Project, args []string) ([]string, error)

// inProject makes a command take its defaults from the project file, if there is one.
func inProject(cmd *cobra.Command, fill filler) *cobra.Command {
	flags := addProjectFlags(cmd)
	checkArgs, run := cmd.Args, cmd.RunE
	// The project may give the arguments, so they are checked once it has been read.
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := flags.open(cmd)
		if err != nil {
			return err
		}
		if p != nil {
			cmd.SetContext(context.WithValue(cmd.Context(), projectKey{}, p))
			args, err = fill(cmd, p, args)
			if err != nil {
				return err
			}
		}
		if checkArgs != nil {
			if err := checkArgs(cmd, args); err != nil {
				return err
			}
		}
		return run(cmd, args)
	}
	return cmd
}

type projectKey struct{}

// projectOf returns the project that a command runs in, or nil.
func projectOf(cmd *cobra.Command) *project.Project {
	p, _ := cmd.Context().Value(projectKey{}).(*project.Project)
	return p
}

// projectFlags choose the project file.
type projectFlags struct {
	file string
	none bool
}

func addProjectFlags(cmd *cobra.Command) *projectFlags {
	f := &projectFlags{}
	f.addFile(cmd)
	cmd.Flags().BoolVar(&f.none, "no-project", false, "take no defaults from "+project.FileName)
	return f
}

func (f *projectFlags) addFile(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "project-file", "", "take the defaults from `FILE`, and not from the nearest "+project.FileName)
}

// open returns the project, or nil if there is none.
func (f *projectFlags) open(cmd *cobra.Command) (*project.Project, error) {
	isNamed := cmd.Flags().Changed("project-file")
	switch {
	case isNamed && f.none:
		return nil, errors.New("use --project-file or --no-project, not both")
	case isNamed && f.file == "":
		return nil, errors.New("--project-file needs the name of a file")
	case isNamed:
		return project.Read(f.file)
	case f.none:
		return nil, nil
	}
	file, err := project.Find()
	if file == "" {
		return nil, err
	}
	// A file in a folder above is easy to forget.
	if file != project.FileName {
		notef(cmd, "using %s", file)
	}
	return project.Read(file)
}

// commandLine returns what to type to run another command in the same project.
func commandLine(cmd *cobra.Command, args string) string {
	file, _ := cmd.Flags().GetString("project-file")
	nearest, _ := project.Find()
	if file != "" && file != nearest {
		args += " --project-file " + file
	}
	return "hookhealth " + args
}

// settingFor returns the field that stands for a flag, or nil if the file leaves it out.
func settingFor(p *project.Project, flag string) *project.Setting {
	return map[string]*project.Setting{
		"argocd-version":          p.ArgoCDVersion,
		"argocd-source":           p.ArgoCDSource,
		"config":                  p.Config,
		"rules":                   p.Rules,
		"include":                 p.Include,
		"exclude":                 p.Exclude,
		"disable":                 p.Lint.Disable,
		"admission-installed":     p.Lint.AdmissionInstalled,
		"keep-jobs":               p.Lint.KeepJobs,
		"argocd-server-side-diff": p.Lint.ServerSideDiff,
	}[flag]
}

// projectSetting returns the field that gives a flag its value, or nil if none does.
func projectSetting(cmd *cobra.Command, flag string) *project.Setting {
	p := projectOf(cmd)
	if p == nil || cmd.Flags().Changed(flag) {
		return nil
	}
	return settingFor(p, flag)
}

// originOf names what gave a flag its value, to start a message.
func originOf(cmd *cobra.Command, flag string) string {
	setting := projectSetting(cmd, flag)
	if setting == nil {
		return "--" + flag
	}
	return setting.String()
}

// fillFlags sets those of some flags that the user left out. They still count as not
// given, so that Changed goes on telling what is on the command line.
func fillFlags(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		setting := projectSetting(cmd, name)
		if setting == nil {
			continue
		}
		// A missing source is left to the flag, which says how to get one.
		if err := setting.CheckPaths(); err != nil && name != "argocd-source" {
			return err
		}
		values := setting.Values
		if name == "rules" {
			values = projectOf(cmd).RulePaths()
		}
		if err := setValue(cmd.Flags().Lookup(name).Value, values); err != nil {
			return fmt.Errorf("%s: %w", setting, err)
		}
	}
	return nil
}

func setValue(flag pflag.Value, values []string) error {
	if list, ok := flag.(pflag.SliceValue); ok {
		return list.Replace(values)
	}
	return flag.Set(values[0])
}
