package manifest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var jobImmutableRule = rule.Rule[*Object]{
	ID:       "job-immutable",
	Severity: finding.Note,
	If:       isApplied,
	Check:    checkJobImmutable,
	Doc: "A Job that is no hook has a fixed name, and its Pod template carries a version or a checksum. The " +
		"template cannot be changed, so the sync of the next release fails.",
}

func checkJobImmutable(o *Object) []rule.Problem {
	if o.planned.Kind != jobKind || o.hook.IsHook || o.planned.IsGenerated {
		return nil
	}
	// Other rules speak of a Job with a TTL, and of one with Replace=true alone.
	isForced := o.hasSyncOption(argocd.SyncOptionForce) && o.Version.Has(argocd.ForceOption)
	if isForced || o.ttl != nil || o.isReplaced() {
		return nil
	}
	stamps := o.releaseStamps()
	isInName := func(stamp *yamlfile.Node) bool { return namesVersion(o.planned.Name, stamp.Text()) }
	if stamps == nil || slices.ContainsFunc(stamps, isInName) || hashSuffix.MatchString(o.planned.Name) {
		return nil
	}

	fix := hookAdvice(o, argocd.Sync) + ", or end its name with the version or a hash"
	if o.Version.Has(argocd.ForceOption) {
		fix += ", or set " + argocd.SyncOptionsAnnotation + ": Force=true,Replace=true"
	}
	return []rule.Problem{{
		At: o.At(stamps[0]),
		Message: fmt.Sprintf(`%s is no hook and has a fixed name, so the sync that changes %s in its Pod template `+
			`fails with "field is immutable"`, o.subject(), stamps[0].Key()),
		Fix: fix,
	}}
}

const versionLabel = "app.kubernetes.io/version"

var (
	stampKey      = regexp.MustCompile(`^(helm\.sh/chart|chart|app\.kubernetes\.io/version|checksum/.*)$`)
	versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)
	hashSuffix    = regexp.MustCompile(`-[0-9a-f]{6,}$`)
)

// releaseStamps returns the fields of a Job's Pod template that change with a release.
func (o *Object) releaseStamps() []*yamlfile.Node {
	template := o.root.Get("spec", "template")
	metadata := template.Get("metadata")
	var stamps []*yamlfile.Node
	for _, field := range slices.Concat(metadata.Get("labels").Fields(), metadata.Get("annotations").Fields()) {
		if stampKey.MatchString(field.Key()) {
			stamps = append(stamps, field)
		}
	}
	version := o.root.Get("metadata", "labels", versionLabel).Text()
	for _, container := range template.Get("spec", "containers").Items() {
		image := container.Get("image")
		if version != "" && strings.HasSuffix(image.Text(), ":"+version) {
			stamps = append(stamps, image)
		}
	}
	return stamps
}

// namesVersion reports whether a name has the last version in some text, with dots or dashes.
func namesVersion(name, text string) bool {
	versions := versionNumber.FindAllString(text, -1)
	dashed := strings.NewReplacer(".", "-")
	return versions != nil && strings.Contains(dashed.Replace(name), dashed.Replace(versions[len(versions)-1]))
}
