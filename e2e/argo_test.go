package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	enginehealth "github.com/argoproj/argo-cd/gitops-engine/v3/pkg/health"
	argolua "github.com/argoproj/argo-cd/v3/util/lua"
	"github.com/argoproj/argo-cd/v3/util/settings"
	"github.com/sirupsen/logrus"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/fake"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// This file is the way in to Argo CD's own code.

var linked, _ = argocd.ParseVersion(cluster.LinkedArgoCD)

// binary is the hookhealth under test.
var binary string

func TestMain(m *testing.M) {
	logrus.SetOutput(io.Discard)
	dir, err := os.MkdirTemp("", "hookhealth")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // only a temporary folder

	// Built from its own module, so with the dependencies that users get.
	binary = filepath.Join(dir, "hookhealth")
	if out, err := exec.Command("go", "build", "-C", "..", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

func hookhealth(t testing.TB, args ...string) string {
	t.Helper()
	return cluster.Output(t, exec.Command(binary, args...))
}

// argoLoad reads the data of argocd-cm with Argo CD's settings code.
func argoLoad(t testing.TB, data map[string]string) (overrides argolua.ResourceHealthOverrides, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("Argo CD panicked: %v", cause)
		}
	}()
	cm := &corev1.ConfigMap{
		Data:      data,
		Namespace: "argocd", Name: "argocd-cm", Labels: map[string]string{"app.kubernetes.io/part-of": "argocd"},
	}
	return settings.NewSettingsManager(t.Context(), fake.NewClientset(cm), "argocd").GetResourceOverrides()
}

// argoEval runs a script in Argo CD's VM.
func argoEval(source string, openLibs bool, obj map[string]any) (health.Result, error) {
	vm := argolua.VM{UseOpenLibs: openLibs}
	status, err := vm.ExecuteHealthLua(&unstructured.Unstructured{Object: obj}, source)
	if err != nil {
		return health.Result{Status: health.Unknown, Message: err.Error()}, err
	}
	return answerOf(status), nil
}

func answerOf(status *enginehealth.HealthStatus) health.Result {
	if status == nil {
		return health.Result{Nil: true}
	}
	return health.Result{Status: health.Status(status.Status), Message: status.Message, DeletionMessage: status.DeletionMessage}
}

// corpus returns the folder of the checks that Argo CD ships.
func corpus(t testing.TB) string {
	return filepath.Join(cluster.ArgoCDSource(t), "resource_customizations")
}

// A fixture is read here as Argo CD's own tests read it, with none of our code.
type fixture struct {
	path   string
	obj    map[string]any
	want   health.Result
	script string // the health.lua beside it, if there is one
}

func readFixtures(t testing.TB, root string) []fixture {
	var fixtures []fixture
	require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "health_test.yaml") {
			return err
		}
		var file struct {
			Tests []struct {
				InputPath    string
				HealthStatus *enginehealth.HealthStatus
			}
		}
		readYAML(t, path, &file)
		script, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "health.lua"))
		for _, test := range file.Tests {
			f := fixture{want: answerOf(test.HealthStatus), script: string(script)}
			f.path = filepath.Join(filepath.Dir(path), test.InputPath)
			readYAML(t, f.path, &f.obj)
			fixtures = append(fixtures, f)
		}
		return nil
	}))
	require.NotEmpty(t, fixtures)
	return fixtures
}

func readYAML(t testing.TB, path string, into any) {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(content, into), path)
}

func configMapData(t testing.TB, text string) map[string]string {
	var cm corev1.ConfigMap
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &cm))
	return cm.Data
}
