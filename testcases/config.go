package testcases

import (
	"errors"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// A ConfigFile is a file that holds argocd-cm, or some of its keys.
type ConfigFile struct {
	Name string
	// Content, if it is not nil, stands in for the content of that file.
	Content []byte
}

func (f ConfigFile) parse() (*yamlfile.File, error) {
	if f.Content == nil {
		return yamlfile.Read(f.Name)
	}
	return yamlfile.Parse(f.Name, f.Content)
}

// configuredScripts returns the scripts of the configs, of the bundle, or of both.
func configuredScripts(options Options, bundle *generator.Bundle, sandbox lua.Options) (*argocdcm.Scripts, error) {
	if options.Config == "" && len(options.MoreConfigs) > 0 {
		return nil, errors.New("MoreConfigs needs a Config to be laid over")
	}
	if options.Config == "" {
		return argocdcm.NewScripts(bundle.Customizations(), nil, sandbox), nil
	}

	var files []*yamlfile.File
	for _, config := range append([]ConfigFile{{options.Config, options.ConfigContent}}, options.MoreConfigs...) {
		file, err := config.parse()
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	scripts, err := argocdcm.LoadScripts(files, sandbox)
	if err != nil || !options.MergeBundle {
		return scripts, err
	}
	return scripts.With(bundle.Customizations()), nil
}
