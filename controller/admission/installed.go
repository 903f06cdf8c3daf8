package admission

import (
	"encoding/json"
	"regexp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/internal/kube"
)

// Installed is whose writes a webhook or a policy in a cluster parks, and where.
type Installed struct {
	Users      []string
	Namespaces labels.Selector
}

var usersPattern = regexp.MustCompile(`request\.userInfo\.username in (\[.*\])`)

// ReadInstalled reads back the object from [Scope.WebhookConfiguration], or the first from [Scope.Policies].
// It returns false for one that names no user, as after an edit by hand.
func ReadInstalled(object kube.Fields) (Installed, bool) {
	match, expressions := object.At("spec", "matchConstraints"), object.List("spec", "variables")
	if webhooks := object.List("webhooks"); len(webhooks) > 0 {
		match, expressions = webhooks[0], webhooks[0].List("matchConditions")
	}
	var selector metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(match.At("namespaceSelector"), &selector) != nil {
		return Installed{}, false
	}
	namespaces, err := metav1.LabelSelectorAsSelector(&selector)
	for _, entry := range expressions {
		var users []string
		found := usersPattern.FindStringSubmatch(entry.Text("expression"))
		if err == nil && found != nil && json.Unmarshal([]byte(found[1]), &users) == nil {
			return Installed{Users: users, Namespaces: namespaces}, true
		}
	}
	return Installed{}, false
}
