package doctor

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/lint"
)

// checkSettings lints the live argocd-cm, and compares it with the bundle.
func (e *exam) checkSettings(cm *unstructured.Unstructured) error {
	object := "ConfigMap/" + cm.GetNamespace() + "/" + cm.GetName()
	cm.SetManagedFields(nil)
	text, err := yaml.Marshal(cm.Object)
	if err != nil {
		return err
	}
	linter := lint.New(lint.Options{Version: e.Policy.Version})
	if err := linter.Add(object, bytes.NewReader(text)); err != nil {
		return err
	}
	e.findings = append(e.findings, linter.Report().Findings...)

	data, _, _ := unstructured.NestedStringMap(cm.Object, "data")
	theirs, _ := argocd.Load(data)
	ours := e.Bundle.Customizations()
	var missing, older []string
	for _, gk := range slices.Sorted(maps.Keys(ours)) {
		switch script := theirs[gk].Health; {
		case script == "":
			missing = append(missing, "the check for "+string(gk))
		case generator.IsGenerated(script) && strings.TrimSpace(script) != strings.TrimSpace(ours[gk].Health):
			older = append(older, string(gk))
		}
		if len(ours[gk].IgnoreDifferences.JSONPointers) > 0 && gk == "batch/Job" && !e.argo.IgnoresTTL {
			missing = append(missing, "ignoreDifferences for a Job's TTL")
		}
	}
	const fix = "run hookhealth merge on the file that argocd-cm comes from, or apply hookhealth generate"
	if missing != nil {
		e.report("bundle-missing", lint.Warning, object, "argocd-cm lacks "+strings.Join(missing, ", "), fix+"; pass --exclude for kinds that you leave out on purpose")
	}
	if older != nil {
		e.report("bundle-outdated", lint.Warning, object, fmt.Sprintf("another release of hookhealth wrote the check for %s", strings.Join(older, ", ")), fix)
	}
	return nil
}
