package argocd

import (
	"net/url"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// A Source is where manifests come from: a path in a repository, or a chart.
type Source struct {
	RepoURL        string `json:"repoURL"`
	TargetRevision string `json:"targetRevision"`
	Path           string `json:"path"`
	Chart          string `json:"chart"`
	// Ref lets the value files of another source start at this one, as $ref/path.
	Ref string `json:"ref"`

	Name      unread `json:"name"`
	TagPrefix unread `json:"tagPrefix"`

	// At most one of these may say anything. If none does, the files decide.
	Helm      Helm      `json:"helm"`
	Kustomize Kustomize `json:"kustomize"`
	Directory Directory `json:"directory"`
	Plugin    *struct {
		Name       string `json:"name"`
		Env        []any  `json:"env"`
		Parameters []any  `json:"parameters"`
	} `json:"plugin"`
}

// Helm says how a chart is rendered.
type Helm struct {
	ReleaseName string `json:"releaseName"`
	Namespace   string `json:"namespace"`
	// Version has no effect but to mark the source as a chart.
	Version string `json:"version"`

	ValueFiles              []string `json:"valueFiles"`
	IgnoreMissingValueFiles bool     `json:"ignoreMissingValueFiles"`
	// Values is read only if there is no ValuesObject.
	Values       string         `json:"values"`
	ValuesObject map[string]any `json:"valuesObject"`
	Parameters   []struct {
		Name        string `json:"name"`
		Value       string `json:"value"`
		ForceString bool   `json:"forceString"`
	} `json:"parameters"`
	FileParameters []struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"fileParameters"`

	PassCredentials      bool `json:"passCredentials"`
	SkipCrds             bool `json:"skipCrds"`
	SkipSchemaValidation bool `json:"skipSchemaValidation"`
	SkipTests            bool `json:"skipTests"`
	Capabilities         `json:",inline"`
}

// IsZero reports whether Argo CD drops the settings before it looks at them.
func (h Helm) IsZero() bool {
	lists := len(h.ValueFiles) + len(h.Parameters) + len(h.FileParameters) + len(h.APIVersions)
	isOn := h.IgnoreMissingValueFiles || h.PassCredentials || h.SkipCrds || h.SkipSchemaValidation || h.SkipTests
	return h.Version+h.ReleaseName+h.Values+h.KubeVersion+h.Namespace == "" && h.ValuesObject == nil && lists == 0 && !isOn
}

// Capabilities are what a chart is told of the cluster.
type Capabilities struct {
	KubeVersion string   `json:"kubeVersion"`
	APIVersions []string `json:"apiVersions"`
}

// Kustomize has the edits that are made to a kustomization before it is built.
type Kustomize struct {
	// Version picks one of the Kustomizes that argocd-cm lists, with its build options.
	Version    string   `json:"version"`
	NamePrefix string   `json:"namePrefix"`
	NameSuffix string   `json:"nameSuffix"`
	Namespace  string   `json:"namespace"`
	Images     []string `json:"images"`
	Replicas   []struct {
		Name  string             `json:"name"`
		Count intstr.IntOrString `json:"count"`
	} `json:"replicas"`

	CommonLabels          map[string]string `json:"commonLabels"`
	ForceCommonLabels     bool              `json:"forceCommonLabels"`
	LabelWithoutSelector  bool              `json:"labelWithoutSelector"`
	LabelIncludeTemplates bool              `json:"labelIncludeTemplates"`

	CommonAnnotations         map[string]string `json:"commonAnnotations"`
	ForceCommonAnnotations    bool              `json:"forceCommonAnnotations"`
	CommonAnnotationsEnvsubst bool              `json:"commonAnnotationsEnvsubst"`

	Patches                 []map[string]any `json:"patches"`
	Components              []string         `json:"components"`
	IgnoreMissingComponents bool             `json:"ignoreMissingComponents"`
	Capabilities            `json:",inline"`
}

// IsZero reports whether there is no edit.
func (k Kustomize) IsZero() bool {
	lists := len(k.Images) + len(k.Replicas) + len(k.CommonLabels) + len(k.CommonAnnotations) + len(k.Patches) + len(k.Components)
	return k.Version+k.NamePrefix+k.NameSuffix+k.Namespace+k.KubeVersion == "" && lists+len(k.APIVersions) == 0 && !k.IgnoreMissingComponents
}

// A Directory says which files of a folder are manifests.
type Directory struct {
	Recurse                bool   `json:"recurse"`
	Include                string `json:"include"`
	Exclude                string `json:"exclude"`
	DisableExtensionFilter bool   `json:"disableExtensionFilter"`
	Jsonnet                struct {
		ExtVars []struct{} `json:"extVars"`
		TLAs    []struct{} `json:"tlas"`
		Libs    []string   `json:"libs"`
	} `json:"jsonnet"`
}

// IsZero is true of {recurse: false}, which therefore does not keep a chart from being taken for one.
func (d Directory) IsZero() bool {
	forJsonnet := len(d.Jsonnet.ExtVars) + len(d.Jsonnet.TLAs) + len(d.Jsonnet.Libs)
	return !d.Recurse && !d.DisableExtensionFilter && d.Include+d.Exclude == "" && forJsonnet == 0
}

// Selects reports whether a path below the source is included. In these globs, "*" crosses "/".
func (d Directory) Selects(path string) bool {
	return (d.Include == "" || matchGlob(d.Include, path)) && (d.Exclude == "" || !matchGlob(d.Exclude, path))
}

var sshURL = regexp.MustCompile(`^(ssh://)?[^/:]*?@[^@]+$`)

// NormalizeURL returns the form in which Argo CD compares repositories. HTTPS and SSH differ in it.
func NormalizeURL(repoURL string) string {
	repoURL = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(repoURL)), ".git")
	if sshURL.MatchString(repoURL) && !strings.HasPrefix(repoURL, "ssh://") {
		repoURL = "ssh://" + strings.Replace(repoURL, ":", "/", 1)
	}
	parsed, err := url.Parse(repoURL)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(parsed.String(), "ssh://")
}
