package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/hookhealth/hookhealth/health"
)

const alwaysHealthy = "Always Healthy, so that it can be a PostDelete hook"

// summaries has one line on each check that hookhealth ships.
var summaries = map[health.GroupKind]string{
	"ServiceAccount":                               alwaysHealthy,
	"rbac.authorization.k8s.io/Role":               alwaysHealthy,
	"rbac.authorization.k8s.io/RoleBinding":        alwaysHealthy,
	"rbac.authorization.k8s.io/ClusterRole":        alwaysHealthy,
	"rbac.authorization.k8s.io/ClusterRoleBinding": alwaysHealthy,

	"batch/Job":               "Healthy once complete, and not when merely resumed",
	"argoproj.io/Workflow":    "Healthy once the Argo Workflow has succeeded",
	"argoproj.io/Application": "Makes a parent app's waves wait for its child apps",
	"velero.io/Backup":        "Healthy once complete; a partial failure is Degraded",
	"jobset.x-k8s.io/JobSet":  "Healthy once complete; waits through restarts",
	"tekton.dev/PipelineRun":  "Healthy once it has succeeded; waits for finally tasks",
	"kubeflow.org/PyTorchJob": "Healthy once it has succeeded; waits through restarts",
	"ray.io/RayJob":           "Healthy once it has succeeded; a stopped job is Degraded",
	"tekton.dev/TaskRun":      "Healthy once it has succeeded; waits through retries",
	"k6.io/TestRun":           "Healthy once finished, even if the k6 test did not pass",
}

// listChecks prints a table of the built-in checks, and then the optional ones.
func listChecks(w io.Writer) error {
	rows := []string{"KIND\tGROUP\tDEFAULT\tSUMMARY"}
	for _, check := range health.Builtin() {
		rows = append(rows, checkRow(check, "on"))
	}
	for _, check := range health.Optional() {
		rows = append(rows, checkRow(check, "off"))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

func checkRow(check health.Check, byDefault string) string {
	group, kind := check.GroupKind.Split()
	// "core" alone would read as a group's name, and no key may use that.
	group = cmp.Or(group, "(core)")
	return strings.Join([]string{kind, group, byDefault, summaries[check.GroupKind]}, "\t")
}
