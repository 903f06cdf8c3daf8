package cli

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/hookhealth/hookhealth/controller"
	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/suffix"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/cluster/detect"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/project/command"
)

func controllerCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "controller",
		Short: "Run the hook lifecycle in a cluster",
		Long: `Run the hook lifecycle in a cluster: honour parked TTLs, release leaked hook finalizers, guard
against stale hooks, and on request hold delete hooks. "hookhealth manifests" installs it.
No project file is read.`,
		Example: `  hookhealth controller --dry-run --leader-elect=false`,
		Args:    usage(0, 0),
	})
	var webhook controller.Webhook
	f, clusters, flags := addBehaviorFlags(c.Command), addClusterAndHubFlags(c.Command), c.Flags()
	servesWebhook := flags.Bool("webhook", false, "serve the admission webhook")
	flags.StringVar(&webhook.Address, "webhook-bind-address", ":9443", "the `ADDRESS` at which to serve the webhook")
	flags.StringVar(&webhook.CertDir, "cert-dir", "/certs", "the `DIR` in which the webhook's Secret is mounted")
	flags.StringVar(&webhook.Configuration, "webhook-configuration", admission.Name,
		"the `NAME` of the MutatingWebhookConfiguration that gets the webhook's CA")
	flags.BoolVar(&f.LeaderElection, "leader-elect", true, "act only while holding the lease in --namespace")
	flags.StringVar(&f.MetricsAddress, "metrics-bind-address", ":8080",
		"the `ADDRESS` at which to serve /metrics, or 0 for nowhere")
	flags.StringVar(&f.ProbeAddress, "health-probe-bind-address", ":8081",
		"the `ADDRESS` at which to serve /healthz and /readyz, or 0 for nowhere")
	return c.does(func(r command.Run, _ []string) (err error) {
		if err := cmp.Or(f.check(), f.followArgoCD()); err != nil {
			return err
		}
		if *servesWebhook && f.DryRun {
			return errors.New("--dry-run cannot serve the webhook, since nothing would honour a parked TTL")
		}
		if *servesWebhook {
			webhook.Scope, f.Webhook = f.scope, &webhook
		}
		if f.Cluster, f.Hub, err = clusters.load(); err != nil {
			return err
		}
		return r.Controller(c.Context(), f.Options, f.userNotes(*servesWebhook))
	})
}

// behaviorFlags say how the controller behaves. Manifests takes them too, and
// passes them on.
type behaviorFlags struct {
	controller.Options
	set          *pflag.FlagSet
	scope        admission.Scope
	selectorText string
	kindNames    []string
	// namespaces is the selector in the form that admission takes. It is nil for all namespaces.
	namespaces *metav1.LabelSelector
}

var kindPattern = regexp.MustCompile(`^([a-z0-9.-]+/)?[A-Z][A-Za-z0-9]*$`)

const defaultGrace = 30 * time.Second

func addBehaviorFlags(cmd *cobra.Command) *behaviorFlags {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	f := &behaviorFlags{set: set}
	set.Var(versionFlag{&f.Policy.Version}, "argocd-version", versionHelp)
	addKeepFlags(set, &f.Policy.KeepJobs, &f.Policy.ServerSideDiff)
	set.StringVar(&f.Namespace, "namespace", suffix.DefaultNamespace,
		"the `NAMESPACE` that hookhealth goes into; never share it, since the certificate rotator reads every Secret there")
	set.StringVar(&f.ArgoCDNamespace, "argocd-namespace", "argocd", argoCDNamespaceHelp)
	set.StringArrayVar(&f.scope.Users, "argocd-user", nil,
		"a `NAME` that Argo CD writes as, for admission; repeatable, and tracking by label needs them all "+
			"(default "+detect.DefaultUser("argocd")+")")
	set.StringVar(&f.scope.InstallationID, "installation-id", "",
		"the `ID` that argocd-cm has as installationID, if any; admission parks only the tracking IDs that come with it")
	set.StringVar(&f.selectorText, "namespace-selector", "",
		"limit the controller and admission to the namespaces that match this label `SELECTOR`")
	set.DurationVar(&f.Policy.Grace, "grace", defaultGrace,
		"how long Argo CD gets to remove its own finalizer")
	set.BoolVar(&f.Policy.StaleGuard, "stale-guard", true,
		"mark used sync hooks as spent, so that none can pass the next sync; --stale-guard=false switches it off")
	set.BoolVar(&f.Policy.HoldDeleteHooks, "hold-delete-hooks", false,
		"put Argo CD's finalizer on delete hooks; needs --argocd-version 3.0 or later")
	set.StringSliceVar(&f.kindNames, "release-kind", nil,
		"also release leaked finalizers on this `GROUP/KIND`, or KIND for the core group; repeatable; "+
			"they are found through an Application's last sync, so those of one that went while the controller was down are left to doctor")
	set.BoolVar(&f.DryRun, "dry-run", false, "have the controller only log what it would do, with no admission layer")
	cmd.Flags().AddFlagSet(set)
	return f
}

// check refuses the faults that no cluster has a say in.
func (f *behaviorFlags) check() error {
	if err := f.checkNamespaces(); err != nil {
		return err
	}
	if f.Policy.Grace < 0 {
		return errNegativeGrace
	}
	var err error
	f.ReleaseKinds, err = parseKinds(f.kindNames)
	if err != nil {
		return fmt.Errorf("--release-kind: %w", err)
	}
	if err := f.parseSelector(); err != nil {
		return fmt.Errorf("--namespace-selector: %w", err)
	}
	return nil
}

// followArgoCD checks and fills in what depends on Argo CD's version and account.
func (f *behaviorFlags) followArgoCD() error {
	knowsVersion := f.set.Changed("argocd-version")
	// One patch of 2.14 has the finalizer too, but the next takes it away again.
	canHold := knowsVersion && f.Policy.Version.Has(argocd.HookFinalizers) && !strings.HasPrefix(f.Policy.Version.String(), "2.")
	if f.Policy.HoldDeleteHooks && !canHold {
		return errors.New("--hold-delete-hooks needs an explicit --argocd-version of 3.0 or later: " +
			"an earlier Argo CD would wait on a held hook forever")
	}

	f.scope.CreateOnce = !knowsVersion || f.Policy.Version.Has(argocd.DeleteHookDoubles)
	if len(f.scope.Users) == 0 {
		f.scope.Users = []string{detect.DefaultUser(f.ArgoCDNamespace)}
	}
	return nil
}

var errNegativeGrace = errors.New("--grace must not be negative; write a time such as 30s")

func (f *behaviorFlags) checkNamespaces() error {
	for _, name := range []string{f.Namespace, f.ArgoCDNamespace} {
		if err := command.CheckNamespace(name); err != nil {
			return err
		}
	}
	if f.Namespace == f.ArgoCDNamespace {
		return errors.New("--namespace must not be Argo CD's: the certificate rotator reads every Secret in it; " +
			"it names hookhealth's own, and --argocd-namespace names Argo CD's")
	}
	if f.Namespace == "default" || strings.HasPrefix(f.Namespace, "kube-") {
		return errors.New("--namespace must be hookhealth's own: " +
			"the manifests restrict every Pod in it, and deleting them deletes it; leave it out to get " + suffix.DefaultNamespace)
	}
	return nil
}

func parseKinds(names []string) ([]health.GroupKind, error) {
	var parsed []health.GroupKind
	for _, name := range names {
		if !kindPattern.MatchString(name) {
			return nil, fmt.Errorf("%q is no kind; write it as ConfigMap or rbac.authorization.k8s.io/Role", name)
		}
		if meant, ok := kinds.Misspelt(health.GroupKind(name)); ok {
			return nil, fmt.Errorf("no object is a %s; write %s", name, meant)
		}
		parsed = append(parsed, health.GroupKind(name))
	}
	return parsed, nil
}

// args returns the flags that were given, for the controller's command line.
func (f *behaviorFlags) args() []string {
	var args []string
	f.set.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed {
			return
		}
		for _, value := range valuesOf(flag) {
			args = append(args, "--"+flag.Name+"="+value)
		}
	})
	return args
}

func valuesOf(flag *pflag.Flag) []string {
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return []string{flag.Value.String()}
}

// userNotes says if admission rests on the default --argocd-user. It also points out each one that is
// plainly a ServiceAccount's name, which is no error, since a user of a certificate may have any name.
func (f *behaviorFlags) userNotes(mentionDefault bool) []string {
	if mentionDefault && !f.set.Changed("argocd-user") {
		const assumed = "assumed that Argo CD writes as %s; if it tracks by label and has another account, as with the operator, " +
			"on a spoke or with sync impersonation, admission parks nothing: pass --argocd-user, or use manifests --from-cluster"
		return []string{fmt.Sprintf(assumed, f.scope.Users[0])}
	}
	const note = "--argocd-user=%s looks like a ServiceAccount, and would not match one; " +
		"if it is, write system:serviceaccount:%s:%s"
	var notes []string
	for _, user := range f.scope.Users {
		if namespace, account, ok := accountMeant(user, f.ArgoCDNamespace); ok {
			notes = append(notes, fmt.Sprintf(note, user, namespace, account))
		}
	}
	return notes
}

// accountMeant recognises Argo CD's usual accounts, written as NAME,
// NAMESPACE:NAME or NAMESPACE/NAME.
func accountMeant(user, argoCDNamespace string) (namespace, account string, ok bool) {
	given, account, hasNamespace := strings.Cut(strings.Replace(user, "/", ":", 1), ":")
	if !hasNamespace {
		account = user
	}
	switch {
	case strings.Contains(account, ":"):
		return "", "", false
	case account == "argocd-manager":
		namespace = "kube-system"
	case strings.HasSuffix(account, "-application-controller"):
		namespace = argoCDNamespace
	default:
		return "", "", false
	}
	// Any other prefix may be an identity provider's, as in oidc:NAME.
	return namespace, account, !hasNamespace || given == namespace
}

// selectorOperators is needed because apimachinery's own conversion refuses "!=".
var selectorOperators = map[selection.Operator]metav1.LabelSelectorOperator{
	selection.Equals:       metav1.LabelSelectorOpIn,
	selection.DoubleEquals: metav1.LabelSelectorOpIn,
	selection.In:           metav1.LabelSelectorOpIn,
	selection.NotEquals:    metav1.LabelSelectorOpNotIn,
	selection.NotIn:        metav1.LabelSelectorOpNotIn,
	selection.Exists:       metav1.LabelSelectorOpExists,
	selection.DoesNotExist: metav1.LabelSelectorOpDoesNotExist,
}

func (f *behaviorFlags) parseSelector() error {
	if strings.TrimSpace(f.selectorText) == "" {
		return nil
	}
	parsed, err := labels.Parse(f.selectorText)
	if err != nil {
		return fmt.Errorf("%w; write it as for kubectl, such as team=payments", err)
	}
	f.NamespaceSelector, f.namespaces = parsed, &metav1.LabelSelector{}
	requirements, _ := parsed.Requirements()
	for _, r := range requirements {
		operator, ok := selectorOperators[r.Operator()]
		if !ok {
			const unknown = "admission cannot select by %q; use =, !=, in, notin or a bare key"
			return fmt.Errorf(unknown, r.String())
		}
		expression := metav1.LabelSelectorRequirement{Key: r.Key(), Operator: operator, Values: r.Values().List()}
		f.namespaces.MatchExpressions = append(f.namespaces.MatchExpressions, expression)
	}
	return nil
}
