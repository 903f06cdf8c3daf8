package project

import (
	"maps"
	"slices"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// MergeTarget returns the last config, whose keys win over those of the others, or ""
// if there is none.
func (p *Project) MergeTarget() string {
	configs := p.Config.Value
	if len(configs) == 0 {
		return ""
	}
	return configs[len(configs)-1]
}

// Merges reports whether the last config is to hold the bundle.
func (p *Project) Merges() bool {
	return p.MergeTarget() != "" && (p.Merge.Value || !p.Merge.InProject())
}

// Earlier says what a merge into one config means for those before it.
type Earlier struct {
	// NewlyHidden has what the user wrote there and would lose by the merge, and
	// AlreadyHidden what an earlier merge hides.
	NewlyHidden, AlreadyHidden []argocdcm.Entry
	// Leftovers has the generated scripts there that still answer after the merge.
	Leftovers []Leftover
}

// A Leftover is a generated script in a config that merge does not write.
type Leftover struct {
	Kind health.GroupKind
	Pos  yamlfile.Pos
}

// EarlierConfigs looks at the configs before target, whose content goes from before to after.
func (p *Project) EarlierConfigs(target string, before, after []byte) (Earlier, error) {
	files, err := p.configsBefore(target)
	if err != nil || len(files) == 0 {
		return Earlier{}, err
	}
	lower, err := argocdcm.Layered(files...)
	if err != nil {
		return Earlier{}, err
	}
	was, err := argocdcm.Parse(target, before)
	if err != nil {
		return Earlier{}, err
	}
	mergedFile, err := yamlfile.Parse(target, after)
	if err != nil {
		return Earlier{}, err
	}
	merged, err := argocdcm.One(mergedFile)
	if err != nil {
		return Earlier{}, err
	}
	whole, err := argocdcm.Layered(append(files, mergedFile)...)
	if err != nil {
		return Earlier{}, err
	}
	earlier := Earlier{Leftovers: generatedOutside(whole, target)}
	earlier.NewlyHidden, earlier.AlreadyHidden = lower.HiddenBy(was, merged, generator.IsGenerated, generator.Updates)
	return earlier, nil
}

// generatedOutside returns the generated scripts of a layered argocd-cm that are not in one file.
func generatedOutside(whole *argocdcm.Source, file string) []Leftover {
	// Whoever loads these files reports their faults.
	customizations, _ := argocd.Load(whole.Data())
	var leftovers []Leftover
	for _, gk := range slices.Sorted(maps.Keys(customizations)) {
		if !generator.IsGenerated(customizations[gk].Health) {
			continue
		}
		pos := whole.ScriptNode(gk, customizations[gk]).Pos()
		if pos.File != file {
			leftovers = append(leftovers, Leftover{Kind: gk, Pos: pos})
		}
	}
	return leftovers
}

// configsBefore returns the configs before target that say anything of argocd-cm.
func (p *Project) configsBefore(target string) ([]*yamlfile.File, error) {
	configs := p.Config.Value
	index := slices.IndexFunc(configs, func(config string) bool { return input.RealPath(config) == input.RealPath(target) })
	var files []*yamlfile.File
	for _, config := range configs[:max(index, 0)] {
		file, err := yamlfile.Read(config)
		if err != nil {
			return nil, err
		}
		if !argocdcm.Awaits(file) {
			files = append(files, file)
		}
	}
	return files, nil
}
