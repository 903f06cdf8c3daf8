// Package admission parks TTLs as objects are written, so that nothing vanishes
// before Argo CD has seen it.
//
// The rule exists twice: in Go for the webhook ([Scope.Handle]), and for Jobs in
// CEL for a MutatingAdmissionPolicy ([Scope.Policies]). Both fail open. It parks:
//
//   - an ordinary Job, on CREATE and UPDATE, since every sync puts the short
//     value back;
//   - a hook, Job or Workflow, on CREATE, unless Argo CD's hook finalizer already
//     protects it.
//
// Package lifecycle decides when a parked TTL is honoured. With
// [Scope.CreateOnce], both forms also keep Argo CD from creating a delete hook
// twice; once.go says why.
package admission

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

const (
	// Name is what hookhealth goes by in a cluster: it names the webhook's
	// configuration, the Service, the ServiceAccount, the lease and the field manager.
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
	// InstallationID is what a tracking ID must come with. If it is empty, one of
	// the Users may still write any.
	InstallationID string
	// CreateOnce refuses a second create of a delete hook that exists.
	CreateOnce bool
}

// Handle is the part of the webhook that parks. It allows every request.
func (s Scope) Handle(_ context.Context, request admission.Request) admission.Response {
	w, u := s.read(request)
	if w == nil || !parks(w, request.Operation) {
		return admission.Allowed("")
	}

	var patches []jsonpatch.JsonPatchOperation
	for _, path := range w.Kind.TTLFields {
		seconds, isSet, _ := unstructured.NestedInt64(u.Object, path...)
		if isSet && lifecycle.ReadTTL(seconds).Parkable {
			patches = append(patches, jsonpatch.NewOperation("replace", path.Pointer(), seconds+lifecycle.ParkOffset))
		}
	}
	return admission.Patched("", patches...)
}

// read returns the object in a request, or nil if it is not Argo CD's.
func (s Scope) read(request admission.Request) (*workload.Workload, *unstructured.Unstructured) {
	kind := workload.KindOf(schema.GroupResource{Group: request.Resource.Group, Resource: request.Resource.Resource})
	u := &unstructured.Unstructured{}
	err := u.UnmarshalJSON(request.Object.Raw)
	if kind == nil || err != nil {
		return nil, nil
	}
	u.SetNamespace(request.Namespace)
	w := workload.Read(kind, u)
	if !s.manages(w, request.UserInfo.Username) {
		return nil, nil
	}
	return w, u
}

// manages reports whether an object that this user writes is Argo CD's.
func (s Scope) manages(w *workload.Workload, user string) bool {
	if w.Malformed != "" || w.Exempt || w.Copied {
		return false
	}
	isTracked := w.Tracked != "" && w.Installation == s.InstallationID
	if w.Tracked != "" && s.InstallationID != "" {
		// Two Argo CDs can write as one user, so the ID alone decides.
		return isTracked
	}
	return isTracked || slices.Contains(s.Users, user)
}

func parks(w *workload.Workload, operation admissionv1.Operation) bool {
	if w.Hook.IsHook {
		return operation == admissionv1.Create && !w.HasFinalizer
	}
	return w.Kind.ParkOrdinary
}

// This file has the pieces of CEL that the policies are made of.

const hasHookFinalizer = `"` + argocd.HookFinalizer + `" in object.metadata.?finalizers.orValue([])`

const hasNoOwner = "size(object.metadata.?ownerReferences.orValue([])) == 0"

// annotation is an optional value. The policy must define variables.annotations.
func annotation(name string) string { return fmt.Sprintf("variables.annotations[?%q]", name) }

// namesPhase is true if an annotation's list has one of some phases.
func namesPhase(name string, phases ...string) string {
	return fmt.Sprintf(`%s.orValue("").split(",").exists(p, p.trim() in %s)`, annotation(name), list(phases...))
}

func list(texts ...string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func lines(text ...string) string { return strings.Join(text, "\n") }
