package deadlock_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/deadlock"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

func isDeadlock(id string) bool {
	return slices.ContainsFunc(deadlock.Family.Table(), func(r rule.Info) bool { return r.ID == id })
}

func lintFiles(t testing.TB, options lint.Options, files ...string) []finding.Finding {
	t.Helper()
	var named []string
	for i, text := range files {
		named = append(named, fmt.Sprint(i, ".yaml"), text)
	}
	return linttest.Findings(t, options, named...)
}

func deadlocks(t testing.TB, files ...string) []finding.Finding {
	t.Helper()
	return slices.DeleteFunc(lintFiles(t, lint.Options{}, files...), func(f finding.Finding) bool { return !isDeadlock(f.Rule) })
}

func TestEveryExampleIsCleanOnceItsAdviceIsFollowed(t *testing.T) {
	cured := map[string]bool{}
	for _, e := range linttest.Examples(t, "../testdata") {
		if !isDeadlock(e.Rule) {
			continue
		}
		cured[e.Rule] = true
		t.Run(e.Name, func(t *testing.T) {
			after := linttest.Annotate(t, e.Text, lintFiles(t, e.Options, e.Text))
			assert.Empty(t, lintFiles(t, e.Options, after), after)
		})
	}
	assert.Len(t, cured, len(deadlock.Family.Table()))
}

func manifest(apiVersion, kind, name, annotations, rest string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {%s}}, %s}", apiVersion, kind, name, annotations, rest)
}

func pods(fields string) string { return "spec: {template: {spec: {" + fields + "}}}" }

var (
	account = manifest("v1", "ServiceAccount", "app", "", "")
	hook    = manifest("batch/v1", "Job", "check", "helm.sh/hook: pre-upgrade", pods("serviceAccountName: app, containers: []"))
)

func TestAFindingNamesBothObjectsAndBothSteps(t *testing.T) {
	found := deadlocks(t, account+"\n---\n"+hook)
	require.Len(t, found, 1)
	assert.Equal(t, finding.Error, found[0].Severity)
	assert.Equal(t, "Job/check in PreSync wave 0 needs ServiceAccount/app, which Argo CD applies only in Sync wave 0, "+
		"so a first sync never gets that far", found[0].Message)
}

func TestAcrossFilesItIsAWarningThatSaysWhy(t *testing.T) {
	found := deadlocks(t, account, hook)
	require.Len(t, found, 1)
	assert.Equal(t, finding.Warning, found[0].Severity)
	assert.Contains(t, found[0].Message, "if the files belong to one Application")
}

func TestAdviceThatPutsAHookBeforeADatabaseSaysSo(t *testing.T) {
	database := manifest("apps/v1", "StatefulSet", "db", `argocd.argoproj.io/sync-wave: "2"`, "")
	cache := manifest("apps/v1", "StatefulSet", "cache", "", "")
	earlier := manifest("apps/v1", "StatefulSet", "earlier", "helm.sh/hook: pre-install", "")
	before := strings.Join([]string{account, hook, database, cache, earlier}, "\n---\n")

	found := deadlocks(t, before)
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Fix,
		`; if Job/check connects to StatefulSet/cache or StatefulSet/db, give it argocd.argoproj.io/sync-wave: "2" instead`)
	assert.Empty(t, deadlocks(t, linttest.Annotate(t, before, found)))

	assert.NotContains(t, deadlocks(t, account+"\n---\n"+hook)[0].Fix, "connects")
}

// jobsByStep returns the names of the Jobs of each step that has any.
func jobsByStep(t *testing.T, manifests string) [][]string {
	t.Helper()
	var objects []*order.Object
	describe := func(o kube.Object) *order.Object { return order.Describe(argocd.Version{}, o) }
	for outcome := range kube.Map(kube.Stream("app.yaml", strings.NewReader(manifests)).Files, describe) {
		require.NoError(t, outcome.Err)
		objects = append(objects, outcome.Results...)
	}
	var steps [][]string
	for _, step := range plan.Sync(argocd.Instance{}, &argocd.Application{}, objects).Steps {
		var names []string
		for _, entry := range step.Entries {
			if entry.ID.Kind == "batch/Job" {
				names = append(names, entry.ID.Name)
			}
		}
		if names != nil {
			steps = append(steps, names)
		}
	}
	return steps
}

func TestAdviceKeepsTheOrderOfHooks(t *testing.T) {
	const stuck, free = "serviceAccountName: app, containers: []", "containers: []"
	job := func(name string, weight int, fields string) string {
		annotations := fmt.Sprintf(`helm.sh/hook: pre-install, helm.sh/hook-weight: "%d"`, weight)
		return manifest("batch/v1", "Job", name, annotations, pods(fields))
	}
	before := strings.Join([]string{
		account, job("back-up", -9, free), job("create", -3, stuck), job("migrate", 0, stuck), job("seed", 4, free),
	}, "\n---\n")

	after := linttest.Annotate(t, before, deadlocks(t, before))
	assert.Empty(t, deadlocks(t, after))
	assert.Equal(t, [][]string{{"back-up"}, {"create"}, {"migrate"}, {"seed"}}, jobsByStep(t, after))

	// No hook may stay ahead of one that joins its database.
	before += "\n---\n" + manifest("apps/v1", "StatefulSet", "db", "", "")
	found := deadlocks(t, before)
	assert.Contains(t, found[0].Fix, "connects to StatefulSet/db, give it, Job/migrate and Job/seed argocd.argoproj.io/sync-wave")
	assert.Equal(t, [][]string{{"back-up"}, {"create", "migrate", "seed"}}, jobsByStep(t, linttest.Annotate(t, before, found)))
}

func TestAdviceReachesIntoAnotherFileOnlyIfTheFindingDoes(t *testing.T) {
	others := manifest("batch/v1", "Job", "seed", `helm.sh/hook: pre-install, helm.sh/hook-weight: "1"`, "") + "\n---\n" +
		manifest("apps/v1", "StatefulSet", "db", "", "")

	within, across := deadlocks(t, account+"\n---\n"+hook, others), deadlocks(t, account, hook, others)
	require.Len(t, within, 1)
	require.Len(t, across, 1)
	for _, name := range []string{"Job/seed", "StatefulSet/db"} {
		assert.NotContains(t, within[0].Fix, name)
		assert.Contains(t, across[0].Fix, name)
	}
}

func TestACureBringsAlongWhatNoFindingWouldMiss(t *testing.T) {
	migrate := manifest("batch/v1", "Job", "migrate", "helm.sh/hook: pre-install", pods("containers: [{args: [--host=db]}]"))
	service := manifest("v1", "Service", "db", "", "spec: {selector: {app: db}, ports: [{port: 5432}]}")
	statefulSet := manifest("apps/v1", "StatefulSet", "db", "", `spec: {replicas: 2, template: {metadata: {labels: {app: db}},
  spec: {containers: []}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: local, selector: {matchLabels: {for: db}}}}]}`)
	volume := func(name, labels, spec string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s, labels: {%s}}, spec: {%s}}", name, labels, spec)
	}
	for moved, documents := range map[string][]string{
		"Service/db, StatefulSet/db, PersistentVolume/free and PersistentVolume/reserved": {
			migrate, service, statefulSet, volume("free", "for: db", "storageClassName: local"),
			volume("reserved", "", "claimRef: {name: data-db-1}"), volume("other", "for: web", "storageClassName: local"),
		},
		"Service/db and Endpoints/db": {
			migrate, manifest("v1", "Service", "db", "", "spec: {ports: [{port: 5432}]}"), manifest("v1", "Endpoints", "db", "", ""),
		},
		"Cluster/db, Secret/owner, ServiceAccount/backups and Deployment/pg-operator": {
			migrate, manifest("v1", "Secret", "owner", "", ""), manifest("v1", "ServiceAccount", "backups", "", ""),
			manifest("postgresql.cnpg.io/v1", "Cluster", "db", "", "spec: {initdb: {secret: {name: owner}}, backup: {serviceAccountName: backups}}"),
			manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "a", "", "spec: {group: postgresql.cnpg.io, names: {kind: Cluster}}"),
			manifest("apps/v1", "Deployment", "pg-operator", "", pods("containers: []")),
			manifest("apps/v1", "Deployment", "web", "", pods("containers: []")),
		},
	} {
		before := strings.Join(documents, "\n---\n")
		found := deadlocks(t, before)
		require.Len(t, found, 1, moved)
		assert.Contains(t, found[0].Fix, "; annotate "+moved+` with argocd.argoproj.io/sync-wave: "-2"`)
		assert.Empty(t, deadlocks(t, linttest.Annotate(t, before, found)))
	}
}

func TestAJobThatLeavesPostSyncStillFollowsTheEarlierOnesAndTheirDatabase(t *testing.T) {
	job := func(name string, weight int) string {
		return manifest("batch/v1", "Job", name, fmt.Sprintf(`helm.sh/hook: post-install, helm.sh/hook-weight: "%d"`, weight), pods("containers: [{}]"))
	}
	before := strings.Join([]string{
		job("create", 1), job("grant", 2), job("migrate", 3), job("smoke", 4),
		manifest("apps/v1", "Deployment", "web", "", pods("initContainers: [{name: wait-for-migrations}], containers: []")),
		manifest("v1", "Service", "db", "", "spec: {selector: {app: db}}"),
		manifest("apps/v1", "StatefulSet", "db", "", "spec: {template: {metadata: {labels: {app: db}}, spec: {containers: []}}}"),
	}, "\n---\n")

	found := deadlocks(t, before)
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Fix, `annotate StatefulSet/db and Service/db with argocd.argoproj.io/sync-wave: "-2"`)
	assert.Equal(t, [][]string{{"create"}, {"grant"}, {"migrate"}, {"smoke"}}, jobsByStep(t, linttest.Annotate(t, before, found)))
}

func TestACureThatIsCutShortSaysSo(t *testing.T) {
	var documents, sources []string
	for i := range 70 {
		documents = append(documents, manifest("v1", "Secret", fmt.Sprint("s", i), "", ""))
		sources = append(sources, fmt.Sprintf("{secretRef: {name: s%d}}", i))
	}
	reader := manifest("batch/v1", "Job", "a", "helm.sh/hook: pre-install", pods("containers: [{envFrom: ["+strings.Join(sources, ", ")+"]}]"))

	assert.Contains(t, deadlocks(t, strings.Join(append(documents, reader), "\n---\n"))[0].Fix, "these may need yet more")
	assert.NotContains(t, deadlocks(t, documents[0]+"\n---\n"+reader)[0].Fix, "yet more")
}

func TestAServiceSelectsOnlyInItsOwnNamespace(t *testing.T) {
	in := func(namespace, object string) string {
		return strings.Replace(object, "metadata: {", "metadata: {namespace: "+namespace+", ", 1)
	}
	workload := func(name, app, annotations string) string {
		return manifest("apps/v1", "Deployment", name, annotations, "spec: {template: {metadata: {labels: {app: "+app+"}}, spec: {containers: []}}}")
	}
	found := deadlocks(t, strings.Join([]string{
		manifest("apiregistration.k8s.io/v1", "APIService", "a", "", "spec: {service: {namespace: a, name: api}}"),
		in("a", manifest("v1", "Service", "api", "", "spec: {selector: {app: late}}")),
		in("a", workload("late", "late", `argocd.argoproj.io/sync-wave: "1"`)), in("a", workload("early", "early", "")),
		in("b", manifest("v1", "Service", "api", "", "spec: {selector: {app: early}}")), in("b", workload("namesake", "late", "")),
	}, "\n---\n"))
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Message, "gets its Pods from Deployment/late")
}

func TestAPausedWorkloadInAnotherFileIsAWarning(t *testing.T) {
	found := deadlocks(t, manifest("apps/v1", "Deployment", "web", "", "spec: {paused: true}"),
		manifest("batch/v1", "Job", "smoke", "helm.sh/hook: post-install", ""))
	require.Len(t, found, 1)
	assert.Equal(t, finding.Warning, found[0].Severity)
}

func TestASecretThatAnEarlierHookMayMakeIsNoError(t *testing.T) {
	secret := manifest("v1", "Secret", "tls", "", "")
	reader := manifest("batch/v1", "Job", "check", "helm.sh/hook: pre-install", pods("containers: [{envFrom: [{secretRef: {name: tls}}]}]"))
	withMakerAt := func(weight string) finding.Finding {
		annotations := fmt.Sprintf(`helm.sh/hook: pre-install, helm.sh/hook-weight: "%s"`, weight)
		maker := manifest("batch/v1", "Job", "keygen", annotations, pods("containers: [{args: [--secret-name=tls]}]"))
		found := deadlocks(t, strings.Join([]string{secret, reader, maker}, "\n---\n"))
		require.Len(t, found, 1)
		return found[0]
	}
	assert.Equal(t, finding.Warning, withMakerAt("-1").Severity)
	assert.Contains(t, withMakerAt("-1").Message, "this holds if Job/keygen, which names the Secret, does not make it")
	assert.Equal(t, finding.Error, withMakerAt("1").Severity)
}

func TestAnObjectWithoutANameIsCalledNameless(t *testing.T) {
	found := deadlocks(t, account+"\n---\n"+strings.Replace(hook, "name: check, ", "", 1))
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Message, "a nameless Job in PreSync wave 0 needs")
}

func TestACopyOfAnAccountComesWithItsPermissions(t *testing.T) {
	const rbac, subjects = "rbac.authorization.k8s.io/v1", "subjects: [{kind: ServiceAccount, name: app}]"
	const kept = "argocd.argoproj.io/sync-options: Delete=false"
	before := strings.Join([]string{
		account,
		manifest(rbac, "Role", "writer", "", ""),
		manifest(rbac, "RoleBinding", "writes", "", "roleRef: {kind: Role, name: writer}, "+subjects),
		manifest(rbac, "ClusterRole", "reader", kept, ""),
		manifest(rbac, "ClusterRoleBinding", "reads", "", "roleRef: {kind: ClusterRole, name: reader}, "+subjects),
		manifest("batch/v1", "Job", "clean", "argocd.argoproj.io/hook: PostDelete", pods("serviceAccountName: app, containers: []")),
	}, "\n---\n")

	found := deadlocks(t, before)
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Fix, "a copy of ServiceAccount/app, RoleBinding/writes, Role/writer and ClusterRoleBinding/reads under")
	assert.Empty(t, deadlocks(t, linttest.Annotate(t, before, found)))
}

func TestAClaimThatAWorkloadMountsIsNotLeftAHook(t *testing.T) {
	const mounts = "containers: [], volumes: [{persistentVolumeClaim: {claimName: data}}]"
	before := manifest("v1", "PersistentVolumeClaim", "data", `helm.sh/hook: pre-install, helm.sh/hook-weight: "-5"`, "") + "\n---\n" +
		manifest("apps/v1", "Deployment", "web", "", pods(mounts)) + "\n---\n" +
		manifest("batch/v1", "Job", "smoke", "helm.sh/hook: post-install", "")

	found := deadlocks(t, before)
	require.Len(t, found, 1)
	assert.Empty(t, lintFiles(t, lint.Options{}, linttest.Annotate(t, before, found)))
}

// randomApp puts a fixed web of needs into random steps.
func randomApp(random *rand.Rand) string {
	const rbac = "rbac.authorization.k8s.io/v1"
	wave := func() string { return fmt.Sprintf(`argocd.argoproj.io/sync-wave: "%d"`, random.IntN(5)-2) }
	anywhere := func() string {
		hooks := []string{"", "", ", helm.sh/hook: pre-install", ", argocd.argoproj.io/hook: Sync", ", helm.sh/hook: post-install"}
		return wave() + hooks[random.IntN(len(hooks))]
	}
	const usesAll = "serviceAccountName: app, volumes: [{persistentVolumeClaim: {claimName: data}}], " +
		"containers: [{envFrom: [{secretRef: {name: tls}}, {configMapRef: {name: app}}]}]"
	const database = "spec: {template: {metadata: {labels: {app: db}}, spec: {containers: [{envFrom: [{secretRef: {name: db}}]}]}}}"
	return strings.Join([]string{
		manifest("v1", "ServiceAccount", "app", anywhere(), ""),
		manifest("v1", "ConfigMap", "app", anywhere(), "data: {DB_HOST: db}"),
		manifest("v1", "PersistentVolumeClaim", "data", wave(), ""),
		manifest("v1", "PersistentVolume", "disk", wave(), "spec: {claimRef: {name: data}}"),
		manifest("v1", "Secret", "db", anywhere(), ""),
		manifest("v1", "Service", "db", anywhere(), "spec: {selector: {app: db}, ports: [{port: 5432}]}"),
		manifest("apps/v1", "Deployment", "db", wave(), database),
		manifest("autoscaling/v2", "HorizontalPodAutoscaler", "web", wave(), "spec: {scaleTargetRef: {kind: Deployment, name: web}}"),
		manifest(rbac, "Role", "app", anywhere(), ""),
		manifest(rbac, "RoleBinding", "app", anywhere(), "roleRef: {kind: Role, name: app}, subjects: [{kind: ServiceAccount, name: app}]"),
		manifest("cert-manager.io/v1", "Issuer", "ca", anywhere(), ""),
		manifest("cert-manager.io/v1", "Certificate", "tls", anywhere(), "spec: {secretName: tls, issuerRef: {name: ca}}"),
		manifest("batch/v1", "Job", "a", anywhere(), pods(usesAll)),
		manifest("batch/v1", "Job", "b", anywhere(), pods("serviceAccountName: app, containers: []")),
		manifest("apps/v1", "Deployment", "web", wave(), pods(usesAll)),
	}, "\n---\n")
}

func TestRandomAppsAreCleanOnceTheAdviceIsFollowed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const apps = 200
	stuck := 0
	for range apps {
		before := randomApp(random)
		found := deadlocks(t, before)
		if len(found) > 0 {
			stuck++
		}
		require.Empty(t, deadlocks(t, linttest.Annotate(t, before, found)), "%s\n%+v", before, found)
		if len(found) == 0 {
			continue
		}

		// Any one fix is enough for its own object.
		one := found[random.IntN(len(found))]
		left := deadlocks(t, linttest.Annotate(t, before, []finding.Finding{one}))
		isOfObject := func(f finding.Finding) bool { return f.Object == one.Object }
		require.False(t, slices.ContainsFunc(left, isOfObject), "%s\n%+v\n%+v", before, one, left)
	}
	assert.Greater(t, stuck, apps/2)
}

// BenchmarkStalledHooks has every hook share one account, which has a binding for each.
func BenchmarkStalledHooks(b *testing.B) {
	for _, hooks := range []int{500, 5000} {
		documents := []string{account}
		for i := range hooks {
			name := fmt.Sprint("n", i)
			documents = append(documents, strings.Replace(hook, "check", name, 1),
				manifest("rbac.authorization.k8s.io/v1", "RoleBinding", name, "", "subjects: [{kind: ServiceAccount, name: app}]"))
		}
		text := strings.Join(documents, "\n---\n")
		b.Run(fmt.Sprint(hooks), func(b *testing.B) {
			for b.Loop() {
				require.Len(b, deadlocks(b, text), 2*hooks)
			}
		})
	}
}
