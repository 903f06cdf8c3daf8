package cli

import (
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
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/suffix"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/cluster/detect"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
)

// behaviorFlags say how the controller behaves. Manifests takes them too, and
// passes them on.
type behaviorFlags struct {
	set *pflag.FlagSet

	namespace, argoCDNamespace string
	policy                     lifecycle.Policy
	scope                      admission.Scope
	selectorText               string
	dryRun                     bool
	kindNames                  []string

	// These are filled in by check.
	releaseKinds []health.GroupKind
	namespaces   namespaceSelector
}

var kindPattern = regexp.MustCompile(`^([a-z0-9.-]+/)?[A-Z][A-Za-z0-9]*$`)

const defaultGrace = 30 * time.Second

func addBehaviorFlags(cmd *cobra.Command) *behaviorFlags {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	f := &behaviorFlags{set: set}
	set.Var(versionFlag{&f.policy.Version}, "argocd-version", versionHelp)
	addKeepFlags(set, &f.policy.KeepJobs, &f.policy.ServerSideDiff)
	set.StringVar(&f.namespace, "namespace", suffix.DefaultNamespace, "hookhealth's own namespace")
	set.StringVar(&f.argoCDNamespace, "argocd-namespace", "argocd", "the namespace of argocd-cm")
	set.StringArrayVar(&f.scope.Users, "argocd-user", nil,
		"a `NAME` that Argo CD writes as, for admission; repeatable (default "+detect.DefaultUser("argocd")+")")
	set.StringVar(&f.scope.InstallationID, "installation-id", "",
		"the installationID in argocd-cm, if any; admission parks only the tracking IDs that come with it")
	set.StringVar(&f.selectorText, "namespace-selector", "",
		"tend only the namespaces that match this label `SELECTOR`")
	set.DurationVar(&f.policy.Grace, "grace", defaultGrace,
		"how long Argo CD gets to remove its own finalizer")
	set.BoolVar(&f.policy.StaleGuard, "stale-guard", true,
		"mark used sync hooks as spent, so that none can pass the next sync; --stale-guard=false switches it off")
	set.BoolVar(&f.policy.HoldDeleteHooks, "hold-delete-hooks", false,
		"put Argo CD's finalizer on delete hooks; needs --argocd-version 3.0 or later")
	set.StringSliceVar(&f.kindNames, "release-kind", nil,
		"also release leaked finalizers on this `GROUP/KIND`, or KIND for the core group")
	set.BoolVar(&f.dryRun, "dry-run", false, "only log what the controller would do")
	cmd.Flags().AddFlagSet(set)
	return f
}

// complete checks the flags, and fills in what depends on others.
func (f *behaviorFlags) complete() error {
	if err := f.check(); err != nil {
		return err
	}
	return f.followArgoCD()
}

// check is the part of complete that no cluster has a say in.
func (f *behaviorFlags) check() error {
	if err := f.checkNamespaces(); err != nil {
		return err
	}
	if f.policy.Grace < 0 {
		return errNegativeGrace
	}
	var err error
	f.releaseKinds, err = parseKinds(f.kindNames)
	if err != nil {
		return fmt.Errorf("--release-kind: %w", err)
	}
	f.namespaces, err = parseNamespaceSelector(f.selectorText)
	if err != nil {
		return fmt.Errorf("--namespace-selector: %w", err)
	}
	return nil
}

// followArgoCD is the part of complete that depends on Argo CD's version and account.
func (f *behaviorFlags) followArgoCD() error {
	knowsVersion := f.set.Changed("argocd-version")
	// One patch of 2.14 has the finalizer too, but the next takes it away again.
	canHold := knowsVersion && f.policy.Version.Has(argocd.HookFinalizers) && !strings.HasPrefix(f.policy.Version.String(), "2.")
	if f.policy.HoldDeleteHooks && !canHold {
		return errors.New("--hold-delete-hooks needs an explicit --argocd-version of 3.0 or later: " +
			"an earlier Argo CD would wait on a held hook forever")
	}

	f.scope.CreateOnce = !knowsVersion || f.policy.Version.Has(argocd.DeleteHookDoubles)
	if len(f.scope.Users) == 0 {
		f.scope.Users = []string{detect.DefaultUser(f.argoCDNamespace)}
	}
	return nil
}

var errNegativeGrace = errors.New("--grace must not be negative")

func (f *behaviorFlags) checkNamespaces() error {
	for _, name := range []string{f.namespace, f.argoCDNamespace} {
		problems := validation.IsDNS1123Label(name)
		if len(problems) > 0 {
			return fmt.Errorf("%q is not a namespace's name: %s", name, problems[0])
		}
	}
	if f.namespace == f.argoCDNamespace {
		return errors.New("--namespace must not be Argo CD's: the certificate rotator reads every Secret in it")
	}
	if f.namespace == "default" || strings.HasPrefix(f.namespace, "kube-") {
		return errors.New("--namespace must be hookhealth's own: " +
			"the manifests restrict every Pod in it, and deleting them deletes it")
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

// userNotes points out each --argocd-user that is plainly a ServiceAccount's
// name. It is no error, since a user of a certificate may have any name.
func (f *behaviorFlags) userNotes() []string {
	const note = "--argocd-user=%s looks like a ServiceAccount, and would not match one; " +
		"if it is, write system:serviceaccount:%s:%s"
	var notes []string
	for _, user := range f.scope.Users {
		if namespace, account, ok := accountMeant(user, f.argoCDNamespace); ok {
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

// A namespaceSelector is --namespace-selector in the form that the controller
// takes, and in the one that admission takes. Both are nil for all namespaces.
type namespaceSelector struct {
	parsed     labels.Selector
	structured *metav1.LabelSelector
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

func parseNamespaceSelector(text string) (namespaceSelector, error) {
	if strings.TrimSpace(text) == "" {
		return namespaceSelector{}, nil
	}
	parsed, err := labels.Parse(text)
	if err != nil {
		return namespaceSelector{}, fmt.Errorf("%w; write it as for kubectl, such as team=payments", err)
	}
	structured := &metav1.LabelSelector{}
	requirements, _ := parsed.Requirements()
	for _, r := range requirements {
		operator, ok := selectorOperators[r.Operator()]
		if !ok {
			const unknown = "admission cannot select by %q; use =, !=, in, notin or a bare key"
			return namespaceSelector{}, fmt.Errorf(unknown, r.String())
		}
		expression := metav1.LabelSelectorRequirement{Key: r.Key(), Operator: operator, Values: r.Values().List()}
		structured.MatchExpressions = append(structured.MatchExpressions, expression)
	}
	return namespaceSelector{parsed, structured}, nil
}
