package doctor

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
)

// checkSettings lints the live argocd-cm, and compares it with the bundle.
func (e *exam) checkSettings(cm *unstructured.Unstructured) error {
	object := "ConfigMap/" + cm.GetNamespace() + "/" + cm.GetName()
	cm.SetManagedFields(nil)
	text, err := yaml.Marshal(cm.Object)
	if err != nil {
		return err
	}
	faults, err := e.Lint(object, bytes.NewReader(text))
	if err != nil {
		return err
	}
	e.findings = append(e.findings, faults...)

	data, _, _ := unstructured.NestedStringMap(cm.Object, "data")
	installed, _ := argocd.Load(data) // Lint has reported any fault.
	e.checkBundle(object, installed)
	return nil
}

func (e *exam) checkBundle(object string, installed argocd.Customizations) {
	ours := e.Bundle.Customizations()
	var missing, older []string
	for _, gk := range slices.Sorted(maps.Keys(ours)) {
		script := installed[gk].Health
		switch {
		case script == "":
			missing = append(missing, "the check for "+string(gk))
		case generator.IsGenerated(script) && strings.TrimSpace(script) != strings.TrimSpace(ours[gk].Health):
			older = append(older, string(gk))
		}
		shouldIgnoreTTL := gk == workload.Job.GroupKind() && len(ours[gk].IgnoreDifferences.JSONPointers) > 0
		if shouldIgnoreTTL && !e.settings.IgnoresTTL {
			missing = append(missing, "ignoreDifferences for a Job's TTL")
		}
	}

	const fix = "run hookhealth merge on the file that argocd-cm comes from, or apply hookhealth generate"
	if missing != nil {
		e.report("bundle-missing", finding.Warning, object,
			"argocd-cm lacks "+strings.Join(missing, ", "),
			fix+"; pass --exclude for kinds that you leave out on purpose")
	}
	if older != nil {
		e.report("bundle-outdated", finding.Warning, object,
			"another release of hookhealth wrote the check for "+strings.Join(older, ", "), fix)
	}
}
