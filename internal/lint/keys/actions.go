package keys

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// ActionScripts returns each discovery.lua and action.lua that Argo CD can come to
// run. The Origin of each says which it is, in words.
func (c *Config) ActionScripts() []*argocdcm.Script {
	var scripts []*argocdcm.Script
	for _, s := range c.settings {
		if !s.isUsableActions() {
			continue
		}
		add := func(origin string, node *yamlfile.Node) {
			if node.IsString() {
				// Argo CD keeps the libraries closed for actions, whatever useOpenLibs says.
				scripts = append(scripts, argocdcm.ScriptInNode(s.GroupKind, origin, node, lua.Options{Version: c.Version}))
			}
		}
		add("discovery.lua", s.structure.GetFold("discovery.lua"))
		for _, definition := range s.structure.GetFold("definitions").Items() {
			add(fmt.Sprintf("the action %q", definition.GetFold("name").Text()), definition.GetFold("action.lua"))
		}
	}
	return scripts
}
