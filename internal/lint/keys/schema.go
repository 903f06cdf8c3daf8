package keys

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// CheckSchemas compares the keys and the ignore lists of an argocd-cm with the CRDs.
func CheckSchemas(c *Config, known schema.Known) []finding.Finding {
	var findings []finding.Finding
	for _, s := range c.settings {
		if len(known.CRDs) == 0 || isDeadKind(s.GroupKind) {
			continue
		}
		rename := func(gk health.GroupKind) string { return s.moveTo(argocd.Key{Field: s.Field, GroupKind: gk}) }
		findings = append(findings, known.CheckKey(schema.Key{Kind: s.GroupKind, Name: s.name(), At: s.at(s.kindNode), Rename: rename})...)
		if s.isIgnoreList() {
			findings = append(findings, known.Check(ignoreReader(c.Context, s.GroupKind, s.name(), s.structure))...)
		}
	}
	return findings
}

// ApplicationSchemas returns what compares an Application's ignore lists with the CRDs,
// once those are known. It is nil if the node has none.
func ApplicationSchemas(ctx rule.Context, root *yamlfile.Node) func(schema.Known) []finding.Finding {
	app, ok := readApplication(ctx, root)
	if !ok || len(app.differences()) == 0 {
		return nil
	}
	return func(known schema.Known) []finding.Finding {
		var findings []finding.Finding
		for _, e := range app.differences() {
			gk := argocdcm.KindOfItem(e.node)
			if len(known.CRDs) == 0 || isDeadKind(gk) {
				continue
			}
			key := schema.Key{Kind: gk, Name: e.name, At: ctx.At(e.node.Get("kind")), Rename: schema.WriteGroupAndKind}
			findings = slices.Concat(findings, known.CheckKey(key), known.Check(ignoreReader(ctx, gk, e.name, e.node)))
		}
		return findings
	}
}

// isDeadKind reports whether the rule dead-kind has the kind already.
func isDeadKind(gk health.GroupKind) bool {
	_, verdict := kinds.Guess(gk)
	return verdict == kinds.Impossible
}

func ignoreReader(ctx rule.Context, gk health.GroupKind, name string, list *yamlfile.Node) schema.Reader {
	reads := func() []schema.Read {
		var reads []schema.Read
		add := func(node *yamlfile.Node, paths ...[]string) {
			for _, path := range paths {
				if !isTemplate(node) {
					reads = append(reads, schema.Read{Path: path, At: func() rule.Place { return ctx.At(node) }})
				}
			}
		}
		for _, pointer := range list.GetFold("jsonPointers").Items() {
			// The rule dead-path has the others.
			if fixForPointer(pointer.Text()) == "" {
				add(pointer, ignore.Steps(pointer.Text()))
			}
		}
		for _, expression := range list.GetFold("jqPathExpressions").Items() {
			add(expression, ignore.QueryPaths(expression.Text())...)
		}
		return reads
	}
	return schema.Reader{Kind: gk, Name: name, Effect: "nothing is ignored", Reads: reads}
}
