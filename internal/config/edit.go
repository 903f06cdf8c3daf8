package config

import (
	"slices"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An edit leaves the Source stale: find it again before the next.

// SetScript writes the script for a kind, or into the blob for a glob.
func (s *Source) SetScript(gk health.GroupKind, script string) error {
	key := argocd.Key{Field: argocd.Health, GroupKind: gk}.String()
	switch _, exists := s.Entry(key); {
	case !exists && gk.IsGlob():
		return s.BlobEntry(gk).GetFold(argocd.Health.BlobName()).Set(yamlfile.String(script))
	case !exists && s.Form == Operator:
		return s.healthChecks().Append(operatorItem(gk, "check", yamlfile.String(script)))
	}
	return s.place(key).Set(yamlfile.String(script))
}

// AddIgnored adds what is missing of want to a kind's ignoreDifferences.
func (s *Source) AddIgnored(gk health.GroupKind, want argocd.Ignore) error {
	lists := []struct {
		name  string
		items []string
	}{
		{"jsonPointers", want.JSONPointers},
		{"jqPathExpressions", want.JQPathExpressions},
		{"managedFieldsManagers", want.ManagedFieldsManagers},
	}
	key := argocd.Key{Field: argocd.IgnoreDifferences, GroupKind: gk}.String()
	entry, exists := s.Entry(key)

	node, err := entry.Node, error(nil)
	switch {
	case entry.Typed:
	case !exists && gk.IsGlob():
		node, err = s.BlobEntry(gk).GetFold(string(argocd.IgnoreDifferences)).Embedded()
	case !exists && s.Form == Operator:
		var customization yamlfile.Map
		for _, list := range lists {
			if len(list.items) > 0 {
				customization = append(customization, yamlfile.Field{Key: list.name, Value: yamlfile.Strings(list.items)})
			}
		}
		return s.ignoreIdentifiers().Append(operatorItem(gk, "customization", customization))
	default:
		node, err = s.place(key).Embedded()
	}
	if err != nil {
		return err
	}
	for _, list := range lists {
		if err := appendMissing(node.GetFold(list.name), list.items); err != nil {
			return err
		}
	}
	return nil
}

func appendMissing(list *yamlfile.Node, items []string) error {
	for _, item := range items {
		if !slices.ContainsFunc(list.Items(), func(n *yamlfile.Node) bool { return n.Text() == item }) {
			if err := list.Append(yamlfile.String(item)); err != nil {
				return err
			}
		}
	}
	return nil
}
