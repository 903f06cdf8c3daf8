// Package admission parks TTLs as objects are written, so that nothing vanishes
// before Argo CD has seen it.
//
// The rule exists twice, over one table of fields: in Go for the webhook
// ([Scope.Handle]), and in CEL for a MutatingAdmissionPolicy ([Scope.Policies]).
// Both fail open. It parks:
//
//   - an ordinary Job, on CREATE and UPDATE, since every sync puts the short
//     value back;
//   - a hook, Job or Workflow, on CREATE, unless Argo CD's hook finalizer already
//     protects it.
//
// Package lifecycle decides when a parked TTL is honoured.
package admission

import (
	"context"
	"slices"
	"strings"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/tend"
)

const (
	// Name is the name of the webhook's configuration and of its Service.
	Name = "hookhealth"
	// SecretName is the name of the Secret that holds the webhook's certificate.
	SecretName = "hookhealth-webhook"
	// Path is where the webhook is served.
	Path = "/park"
)

// A Scope says which objects are Argo CD's.
type Scope struct {
	// Users are Argo CD's identities. Label tracking leaves no other safe sign.
	Users []string
	// InstallationID is what a tracking ID must come with, if another user writes.
	InstallationID string
}

// Handle is the webhook. It allows every request.
func (s Scope) Handle(_ context.Context, request admission.Request) admission.Response {
	var u unstructured.Unstructured
	i := slices.IndexFunc(tend.Kinds, func(k *tend.Kind) bool {
		return k.Resource.Group == request.Resource.Group && k.Resource.Resource == request.Resource.Resource
	})
	if i < 0 || u.UnmarshalJSON(request.Object.Raw) != nil {
		return admission.Allowed("")
	}
	u.SetNamespace(request.Namespace)
	w := tend.ReadWorkload(tend.Kinds[i], &u)

	managed := w.Malformed == "" && !w.Exempt && !w.Copied &&
		(w.Tracked != "" && w.Installation == s.InstallationID || slices.Contains(s.Users, request.UserInfo.Username))
	parks := w.Kind.ParkOrdinary
	if w.Hook.IsHook {
		parks = request.Operation == admissionv1.Create && !w.HasFinalizer
	}
	if !managed || !parks {
		return admission.Allowed("")
	}

	var patches []jsonpatch.JsonPatchOperation
	for _, path := range w.Kind.TTLFields {
		if seconds, ok, _ := unstructured.NestedInt64(u.Object, path...); ok && lifecycle.ReadTTL(seconds).Parkable {
			patches = append(patches, jsonpatch.NewOperation("replace", pointer(path), seconds+lifecycle.ParkOffset))
		}
	}
	return admission.Patched("", patches...)
}

func pointer(path []string) string { return "/" + strings.Join(path, "/") }
