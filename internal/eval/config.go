package eval

import (
	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// Stock returns an evaluator for an Argo CD with no customization.
func Stock(version argocd.Version) Evaluator {
	return newEvaluator(argocdcm.NewScripts(nil, nil, lua.Options{Version: version}), version)
}

// ForConfig returns an evaluator for the argocd-cm in a user's files. A bundle, unless it
// is nil, is laid over it.
func ForConfig(files []*yamlfile.File, bundle *generator.Bundle, sandbox lua.Options) (Evaluator, error) {
	scripts, err := argocdcm.LoadScripts(files, sandbox)
	if err != nil {
		return Evaluator{}, err
	}
	if bundle == nil {
		return newEvaluator(scripts, sandbox.Version), nil
	}
	return newEvaluator(scripts.With(bundle.Customizations()), sandbox.Version).withRules(bundle), nil
}

func newEvaluator(scripts *argocdcm.Scripts, version argocd.Version) Evaluator {
	e := Evaluator{Scripts: scripts, Version: version}
	e.ignore, e.IgnoreErr = ignore.New(scripts.Customizations(), version)
	return e
}
