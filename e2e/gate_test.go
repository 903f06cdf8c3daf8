package e2e

import (
	"testing"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// Every test of the gate that needs a cluster is listed here, and shares one. Tests whose
// names start with TestLong are left to make e2e-long.

// A scenario works in Applications and namespaces of its own.
type scenario func(*testing.T, *cluster.ArgoCD)

// together runs scenarios side by side, and returns when all have ended.
func together(t *testing.T, group string, argo *cluster.ArgoCD, sets ...map[string]scenario) {
	t.Run(group, func(t *testing.T) {
		for _, set := range sets {
			for name, test := range set {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					test(t, argo)
				})
			}
		}
	})
}

// alone runs a scenario that stops Argo CD, or changes something for the whole cluster.
func alone(t *testing.T, name string, argo *cluster.ArgoCD, test scenario) {
	t.Run(name, func(t *testing.T) { test(t, argo) })
}

func startArgoCD(t *testing.T, options ...cluster.Option) *cluster.ArgoCD {
	c := cluster.Start(t, options...)
	c.InstallArgoCDObjects(t)
	c.InstallWorkflowCRD(t)
	installBundle(t, c, "--include=Application")
	return c.StartArgoCD(t)
}

// TestTheDefaultInstall has what manifests prints with no flag, on a Kubernetes with no feature gate.
func TestTheDefaultInstall(t *testing.T) {
	t.Parallel()
	argo := startArgoCD(t)
	var flags []string
	if argo.Version != linked {
		flags = []string{"--argocd-version=" + argo.Version.Full()}
	}
	controller := installWithWebhook(t, argo.Cluster, flags...)

	others := provoke(t, argo, curedByDefault, func(failure) bool { return false })
	together(t, "every day", argo, others, neverWorse(), keptJobs(), habitsOf(safe), childApplications, createdOnce,
		map[string]scenario{
			"a Workflow is created once":              workflowIsCreatedOnce,
			"a copy of a parked object expires":       copiesExpire,
			"the account cannot redirect its webhook": webhookIsConfined,
		})
	alone(t, "the controller is down", argo, func(t *testing.T, argo *cluster.ArgoCD) { syncsNeedNoController(t, argo, controller) })
}

// TestOtherInstalls starts with no controller, and then has one install after another.
func TestOtherInstalls(t *testing.T) {
	t.Parallel()
	argo := startArgoCD(t, cluster.RunPolicies, cluster.RequireServiceAccounts)

	// This goes first, since its exit code is that of the whole cluster.
	alone(t, "a slow hook is a note", argo, slowHookIsANote)
	together(t, "no controller", argo, diagnoses, deadlocks(), map[string]scenario{"changes": someChangesAgree})
	alone(t, "ignored paths in lists", argo, listsFreezeAsLintSays)
	alone(t, "installed by Argo CD", argo, installedByArgoCD)
	alone(t, "a policy, keeping always", argo, func(t *testing.T, argo *cluster.ArgoCD) {
		removeAdmission(t, argo.Cluster)
		defer install(t, argo.Cluster, byPolicy("--keep-jobs=always")...).Stop(t)
		awaitAdmission(t, argo.Cluster, true)
		together(t, "every day", argo, createdOnce, map[string]scenario{
			"a rollback fails once": func(t *testing.T, argo *cluster.ArgoCD) { habits["roll back"].try(t, argo, always, "[]") },
		})
	})
	alone(t, "holding delete hooks", argo, holdingNeedsNothingElse)
	// This goes last, since it leaves Argo CD tracking by label.
	alone(t, "label tracking and impersonation", argo, impersonatedAccountIsFound)
}

// TestWithoutArgoCD gives each test the same two clusters, emptied.
func TestWithoutArgoCD(t *testing.T) {
	t.Parallel()
	c, hub := cluster.Start(t, cluster.RunPolicies), cluster.Start(t, cluster.ServePolicies)
	withHub := func(test func(t *testing.T, hub, spoke *cluster.Cluster)) func(*testing.T, *cluster.Cluster) {
		return func(t *testing.T, spoke *cluster.Cluster) {
			hub.Reset(t)
			test(t, hub, spoke)
		}
	}
	for _, test := range []struct {
		name string
		run  func(*testing.T, *cluster.Cluster)
	}{
		{"fixtures", jobFixtures},
		{"the policy and the webhook agree", policyAndWebhookAgree},
		{"updates", updatesAgree},
		{"controller", controllerAlone},
		{"doctor", doctorAlone},
		{"lists that fail", failedListsAreExplained},
		{"from cluster", fromCluster},
		{"uninstall", uninstall},
		{"two installs", twoInstalls},
		{"image", imageRuns},
		{"protect Workflows", workflowsAreProtected},
		{"hub and spoke", withHub(hubAndSpoke)},
		{"runs on hub", withHub(runsOnHub)},
		{"the manual", withHub(pagesThatNeedACluster)},
		{"the API server restarts", restartBlocksNoWrite},
	} {
		t.Run(test.name, func(t *testing.T) {
			c.Reset(t)
			awaitAdmission(t, c, false)
			test.run(t, c)
		})
	}
}
