package discover

import (
	"strings"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A config is a file that holds an argocd-cm, or a part of one.
type config struct {
	file string
	*argocdcm.Source
}

// chooseConfig takes the only file whose keys bear on a check. Several may be layers, or belong to
// different installations, and a part that is taken for the whole gives false errors.
func chooseConfig(all []config) (chosen, candidates []string) {
	for _, passes := range []func(config) bool{config.matters, config.hasKeys, config.isNamedForArgoCD} {
		for _, c := range all {
			if passes(c) {
				candidates = append(candidates, c.file)
			}
		}
		if candidates != nil {
			break
		}
	}
	if len(candidates) == 1 {
		return candidates, nil
	}
	return nil, candidates
}

func (c config) matters() bool {
	for key := range c.Settings() {
		if strings.HasPrefix(key, "resource.") || strings.HasPrefix(key, "kustomize.") || key == "globalProjects" {
			return true
		}
	}
	return false
}

func (c config) hasKeys() bool { return len(c.Entries) > 0 }

// isNamedForArgoCD tells its values, when they set no key, from those of a chart that has the same fields.
func (c config) isNamedForArgoCD() bool {
	return c.Form != argocdcm.HelmValues || strings.Contains(strings.ToLower(c.file+c.Root.Key()), "argo")
}

// A bundle is the part of hookhealth's checks that a config holds.
type bundle struct {
	include, exclude []string
	// isHeld is set if it has any generated script, and isMerged if merge can keep those up to date.
	isHeld, isMerged bool
}

// bundleIn takes the checks that are in a config for those that were chosen.
func bundleIn(tree *source.Tree, config []string, hasRules bool) (b bundle) {
	var files []*yamlfile.File
	for _, name := range config {
		content, _ := tree.Read(name)
		if file, err := yamlfile.Parse(name, content); err == nil {
			files = append(files, file)
		}
	}
	var held argocd.Customizations
	form := argocdcm.Overlay
	if len(files) > 0 {
		if whole, err := argocdcm.Layered(files...); err == nil {
			held, _ = argocd.Load(whole.Data()) // Each command reports the faults.
		}
		if last, err := argocdcm.One(files[len(files)-1]); err == nil {
			form = last.Form
		}
	}
	holdsOwn := false
	for gk, c := range held {
		if generator.HasStamp(c.Health) {
			b.isHeld, holdsOwn = true, holdsOwn || !health.IsBuiltin(gk) && !health.IsOptional(gk)
		}
	}
	for _, check := range health.Optional() {
		if generator.HasStamp(held[check.GroupKind].Health) {
			b.include = append(b.include, string(check.GroupKind))
		}
	}
	for _, check := range health.Builtin() {
		if !generator.HasStamp(held[check.GroupKind].Health) {
			b.exclude = append(b.exclude, string(check.GroupKind))
		}
	}
	if len(b.exclude) == len(health.Builtin()) {
		b.exclude = []string{"all"}
	}
	// Scripts whose rules are kept somewhere else would look as if they were left over.
	b.isMerged = b.isHeld && (hasRules || !holdsOwn) && form != argocdcm.Overlay
	return b
}
