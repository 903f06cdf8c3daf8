package report

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Drift writes a diff of each key that a merge would change in the named file. It is made from
// what Argo CD loads and not from the file's lines, since those may be shared with a secret.
func Drift(w io.Writer, name string, before, after argocd.Customizations) error {
	var p page
	for _, gk := range argocdcm.KindsOfBoth(before, after) {
		old, merged := before[gk], after[gk]
		p.keyDiff(name, keyName(argocd.Health, gk), old.Health, merged.Health)
		p.keyDiff(name, keyName(argocd.UseOpenLibs, gk), ifTrue(old.UseOpenLibs), ifTrue(merged.UseOpenLibs))
		p.keyDiff(name, keyName(argocd.IgnoreDifferences, gk),
			onlyIn(old.IgnoreDifferences, merged.IgnoreDifferences), onlyIn(merged.IgnoreDifferences, old.IgnoreDifferences))
	}
	return p.flush(w)
}

// keyName names a field of a kind, which for a glob is in the blob.
func keyName(field argocd.Field, gk health.GroupKind) string {
	if gk.IsGlob() {
		return argocd.BlobKey + "[" + string(gk) + "]." + field.BlobName()
	}
	return argocd.Key{Field: field, GroupKind: gk}.String()
}

func ifTrue(value bool) string {
	if !value {
		return ""
	}
	return strconv.FormatBool(value)
}

// onlyIn returns as YAML the items of an ignore list that another lacks. The rest are the user's.
func onlyIn(list, other argocd.Ignore) string {
	shared := argocdcm.IgnoredIn(other)
	var text strings.Builder
	heading := ""
	for _, item := range argocdcm.IgnoredIn(list) {
		if slices.Contains(shared, item) {
			continue
		}
		if item.List != heading {
			heading = item.List
			text.WriteString(heading + ":\n")
		}
		text.WriteString(yamlfile.Format(yamlfile.Strings([]string{item.Value})))
	}
	return text.String()
}

func (p *page) keyDiff(file, key, before, after string) {
	diff := udiff.Unified(file+": "+key, file+" (merged): "+key, asEntry(key, before), asEntry(key, after))
	for line := range strings.Lines(diff) {
		p.linef("%s", strings.TrimSuffix(line, "\n"))
	}
}

// asEntry lays a key out as in a ConfigMap, or returns "" if it has no value.
func asEntry(key, value string) string {
	switch value = strings.TrimSpace(value); value {
	case "":
		return ""
	case "true":
		return "  " + key + `: "true"` + "\n"
	}
	return "  " + key + ": |\n    " + strings.ReplaceAll(value, "\n", "\n    ") + "\n"
}
