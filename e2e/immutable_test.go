package e2e

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/gitops-engine/v3/pkg/diff"
	enginekube "github.com/argoproj/argo-cd/gitops-engine/v3/pkg/utils/kube"
	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"k8s.io/kubectl/pkg/cmd/apply"
	kubectlutil "k8s.io/kubectl/pkg/util"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	kubeupdate "github.com/hookhealth/hookhealth/internal/kube/update"
	"github.com/hookhealth/hookhealth/internal/kube/update/updatetest"
)

const updateManager = "argocd-controller"

// updatesAgree holds what package update says of each of its cases against the API server, and against Argo CD's diff.
func updatesAgree(t *testing.T, c *cluster.Cluster) {
	objects, known := updatetest.Cluster(t)
	for _, obj := range objects {
		c.Create(t, "", compactJSON(t, obj))
	}
	// A quota would hold up the Pods beside it.
	c.Create(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: quotas}}")
	var parser *managedfields.GvkParser
	cluster.Await(t, func() bool {
		var err error
		_, parser, err = (&enginekube.KubectlCmd{Log: logr.Discard()}).LoadOpenAPISchema(c.Config)
		return err == nil && parser.Type(schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Database"}) != nil
	}, "the CRD's schema to be served")

	for way, name := range updatetest.Ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, test := range updatetest.Cases(t, way) {
				t.Run(test.To.Text("metadata", "name"), func(t *testing.T) {
					t.Log(test.Name)
					updateTrial{T: t, Case: test, cluster: c, parser: parser}.run(known)
				})
			}
		})
	}
}

// An updateTrial is one case on a real server.
type updateTrial struct {
	*testing.T
	updatetest.Case
	cluster *cluster.Cluster
	parser  *managedfields.GvkParser
}

func (u updateTrial) run(known kubeupdate.Cluster) {
	t, said := u.T, known.Apply(u.Update)
	if len(said.Refusals) > 0 {
		// So the fault is in the update, and not in the manifest.
		err := u.cluster.Client.Create(t.Context(), u.object(u.To), client.DryRunAll)
		require.Equal(t, u.Invalid, err != nil, "making a new object: %v", err)
	}
	made := u.create()
	stored := map[string]any(known.Stored(u.From))
	for _, path := range fieldpath.Differences(stored, made.Object) {
		// A list that the server has added to differs as a whole.
		if _, isList := fieldpath.At(stored, path).([]any); !isList {
			assert.Nil(t, fieldpath.At(stored, path), "the server has %v at %v", fieldpath.At(made.Object, path), path)
		}
	}
	u.settle()
	before := u.get()

	// Of a lucky case, the manifests cannot tell the difference any more than the refusal.
	isModified := u.argoFindsModified(before)
	if mayBeMissed := u.Lucky || (u.Unshown && len(said.Refusals) > 0); isModified || !mayBeMissed {
		assert.Equal(t, isModified, len(said.Differs) > 0, "whether it differs; we say in %v", said.Differs)
	}

	err := retry.RetryOnConflict(retry.DefaultBackoff, u.send)
	if len(said.Refusals) > 0 && !u.Lucky {
		assert.True(t, apierrors.IsInvalid(err) || apierrors.IsForbidden(err), "we say %v, and the server says %v", said.Refusals, err)
		return
	}
	require.NoError(t, err)
	after := u.get()
	for _, kept := range said.Kept {
		assert.NotNil(t, fieldpath.At(after.Object, kept.Path), kept.Path)
		assert.Equal(t, fieldpath.At(before.Object, kept.Path), fieldpath.At(after.Object, kept.Path), kept.Path)
	}
	if path := strings.Split(u.Gone, "."); u.Gone != "" {
		assert.NotNil(t, fieldpath.At(before.Object, path), u.Gone)
		assert.Nil(t, fieldpath.At(after.Object, path), u.Gone)
	}
}

func (u updateTrial) object(manifest kube.Fields) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(manifest)}
	isNamespaced, err := u.cluster.Client.IsObjectNamespaced(obj)
	require.NoError(u.T, err)
	if obj.GetKind() == "ResourceQuota" {
		obj.SetNamespace("quotas")
	} else if isNamespaced {
		obj.SetNamespace("default")
	}
	return obj
}

func (u updateTrial) get() *unstructured.Unstructured {
	obj := u.object(u.From)
	require.NoError(u.T, u.cluster.Client.Get(u.Context(), client.ObjectKeyFromObject(obj), obj))
	return obj
}

// create makes the object as a sync in the case's way does.
func (u updateTrial) create() *unstructured.Unstructured {
	obj := u.object(u.From)
	if u.Way == kubeupdate.ClientSide {
		require.NoError(u.T, kubectlutil.CreateApplyAnnotation(obj, unstructured.UnstructuredJSONScheme))
	}
	if u.Way == kubeupdate.ServerSide {
		require.NoError(u.T, u.applyOnServer(obj))
	} else {
		require.NoError(u.T, u.cluster.Client.Create(u.Context(), obj))
	}
	// Other cases need a Service's address and ports, and each CRD slows the server.
	if kind := obj.GetKind(); kind == "Service" || kind == "CustomResourceDefinition" {
		u.Cleanup(func() { require.NoError(u.T, u.cluster.Client.Delete(context.Background(), u.object(u.From))) })
	}
	return obj
}

// settle does what a cluster's controllers would have done since the object was made.
func (u updateTrial) settle() {
	obj := u.object(u.From)
	live := u.cluster.Object(u.T, obj.GetAPIVersion(), obj.GetKind(), obj.GetNamespace(), obj.GetName())
	if u.Live != nil {
		live.Patch(compactJSON(u.T, u.Live))
	}
	switch obj.GetKind() {
	case "PersistentVolumeClaim":
		live.Patch("spec: {volumeName: disk}")
		bound := compactJSON(u.T, kube.Fields{"status": kube.Fields{"phase": "Bound", "capacity": u.From.At("spec", "resources", "requests")}})
		require.NoError(u.T, u.cluster.Client.Status().Patch(u.Context(), obj, client.RawPatch(types.MergePatchType, []byte(bound))))
	case "Pod":
		binding := &corev1.Binding{Name: obj.GetName(), Target: corev1.ObjectReference{Name: "node"}}
		require.NoError(u.T, u.cluster.Clientset.CoreV1().Pods(obj.GetNamespace()).Bind(u.Context(), binding, metav1.CreateOptions{}))
	case "CustomResourceDefinition":
		cluster.Await(u.T, func() bool {
			return kube.Fields(u.get().Object).At("status").Condition("Established").Text("status") == "True"
		}, "the CRD to be established")
	}
}

// send sends the new manifest in the case's way.
func (u updateTrial) send() error {
	obj := u.object(u.To)
	switch u.Way {
	case kubeupdate.ServerSide:
		return u.applyOnServer(obj)
	case kubeupdate.Replace:
		obj.SetResourceVersion(u.get().GetResourceVersion())
		return u.cluster.Client.Update(u.Context(), obj)
	default:
		return u.applyAsKubectl(obj)
	}
}

func (u updateTrial) applyOnServer(obj *unstructured.Unstructured, options ...client.ApplyOption) error {
	options = append(options, client.FieldOwner(updateManager), client.ForceOwnership)
	return u.cluster.Client.Apply(u.Context(), client.ApplyConfigurationFromUnstructured(obj), options...)
}

func (u updateTrial) applyAsKubectl(obj *unstructured.Unstructured) error {
	gvk := obj.GroupVersionKind()
	mapping, err := u.cluster.Client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	require.NoError(u.T, err)
	config := rest.CopyConfig(u.cluster.Config)
	config.ContentConfig = resource.UnstructuredPlusDefaultContentConfig()
	config.GroupVersion, config.APIPath = new(gvk.GroupVersion()), "/apis"
	if gvk.Group == "" {
		config.APIPath = "/api"
	}
	restClient, err := rest.RESTClientFor(config)
	require.NoError(u.T, err)
	modified, err := kubectlutil.GetModifiedConfiguration(obj, true, unstructured.UnstructuredJSONScheme)
	require.NoError(u.T, err)
	patcher := apply.Patcher{Mapping: mapping, Helper: resource.NewHelper(restClient, mapping), Overwrite: true}
	_, _, err = patcher.Patch(u.get(), modified, "", obj.GetNamespace(), obj.GetName(), io.Discard)
	return err
}

// argoFindsModified counts a dry run that is refused as a difference.
func (u updateTrial) argoFindsModified(live *unstructured.Unstructured) bool {
	result, err := diff.Diff(u.Context(), u.object(u.To), live, diff.WithLogr(logr.Discard()), diff.WithNormalizer(withoutStatus{}),
		diff.WithServerSideDiff(u.Way == kubeupdate.ServerSide), diff.WithServerSideDryRunner(u),
		diff.WithGVKParser(u.parser), diff.WithManager(updateManager))
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		return true
	}
	require.NoError(u.T, err)
	return result.Modified
}

// Run is the dry run of a server-side diff.
func (u updateTrial) Run(_ context.Context, obj *unstructured.Unstructured, _ string) (string, error) {
	obj = obj.DeepCopy()
	if err := u.applyOnServer(obj, client.DryRunAll); err != nil {
		return "", err
	}
	encoded, err := json.Marshal(obj)
	return string(encoded), err
}

// withoutStatus does what Argo CD's default settings do.
type withoutStatus struct{}

func (withoutStatus) Normalize(obj *unstructured.Unstructured) error {
	delete(obj.Object, "status")
	return nil
}
