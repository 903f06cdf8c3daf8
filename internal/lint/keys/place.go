package keys

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// PlaceOfKind returns where the kind of one of the [Config.Scripts] is named. An
// ignore comment counts there, and above the script itself.
func (c *Config) PlaceOfKind(gk health.GroupKind) rule.Place {
	node := c.source.ScriptNode(gk, c.Loaded[gk])
	ctx := c.Under(node.Pos())
	if c.Loaded[gk].HealthKey == argocd.BlobKey {
		return ctx.At(node.Parent())
	}
	entry, _ := c.source.Entry(c.Loaded[gk].HealthKey)
	if entry.Typed {
		return ctx.At(node.Parent())
	}
	return ctx.At(node)
}
