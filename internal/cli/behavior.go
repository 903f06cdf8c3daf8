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

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/lint"
)

// behaviorFlags say how the controller behaves. Manifests takes them too, and
// passes them on.
type behaviorFlags struct {
	set *pflag.FlagSet

	namespace, argoCDNamespace string
	version                    versionFlag
	policy                     lifecycle.Policy
	scope                      admission.Scope
	selector                   string
	dryRun                     bool
	kindNames                  []string
	releaseKinds               []health.GroupKind
}

var kindPattern = regexp.MustCompile(`^([a-z0-9.-]+/)?[A-Z][A-Za-z0-9]*$`)

const defaultGrace = 30 * time.Second

func addBehaviorFlags(cmd *cobra.Command) *behaviorFlags {
	f := &behaviorFlags{set: pflag.NewFlagSet("", pflag.ContinueOnError)}
	f.version.add(f.set)
	f.set.StringVar(&f.namespace, "namespace", "hookhealth", "hookhealth's own namespace")
	f.set.StringVar(&f.argoCDNamespace, "argocd-namespace", "argocd", "the namespace of argocd-cm")
	f.set.StringArrayVar(&f.scope.Users, "argocd-user", nil, "a `NAME` that Argo CD writes as, for admission; repeatable (default system:serviceaccount:argocd:argocd-application-controller)")
	f.set.StringVar(&f.scope.InstallationID, "installation-id", "", "the installationID in argocd-cm, if any; admission parks only the tracking IDs that come with it")
	f.set.StringVar(&f.selector, "namespace-selector", "", "tend only the namespaces that match this label `SELECTOR`")
	f.set.DurationVar(&f.policy.Grace, "grace", defaultGrace, "how long Argo CD gets to remove its own finalizer")
	f.set.BoolVar(&f.policy.StaleGuard, "stale-guard", false, "mark used sync hooks as spent, so that none can pass the next sync")
	f.set.BoolVar(&f.policy.HoldDeleteHooks, "hold-delete-hooks", false, "put Argo CD's finalizer on delete hooks; needs --argocd-version 3.0 or later")
	f.set.StringSliceVar(&f.kindNames, "release-kind", nil, "also release leaked finalizers on this `GROUP/KIND`, or KIND for the core group")
	f.set.BoolVar(&f.dryRun, "dry-run", false, "only log what the controller would do")
	cmd.Flags().AddFlagSet(f.set)
	return f
}

// complete checks the flags, and fills in defaults that depend on others.
func (f *behaviorFlags) complete() error {
	for _, name := range []string{f.namespace, f.argoCDNamespace} {
		if problems := validation.IsDNS1123Label(name); len(problems) > 0 {
			return fmt.Errorf("%q is not a namespace's name: %s", name, problems[0])
		}
	}
	switch {
	case f.namespace == f.argoCDNamespace:
		return errors.New("--namespace must not be Argo CD's: the certificate rotator reads every Secret in it")
	case f.namespace == "default" || strings.HasPrefix(f.namespace, "kube-"):
		return errors.New("--namespace must be hookhealth's own: the manifests restrict every Pod in it, and deleting them deletes it")
	case f.policy.Grace < 0:
		return errors.New("--grace must not be negative")
	case f.policy.HoldDeleteHooks && (!f.set.Changed("argocd-version") || !f.version.Has(argocd.HookFinalizers)):
		return errors.New("--hold-delete-hooks needs an explicit --argocd-version of 3.0 or later: an earlier Argo CD would wait on a held hook forever")
	}
	for _, name := range f.kindNames {
		if !kindPattern.MatchString(name) {
			return fmt.Errorf("--release-kind: %q is no kind; write it as ConfigMap or rbac.authorization.k8s.io/Role", name)
		}
		if meant, ok := lint.Misspelt(health.GroupKind(name)); ok {
			return fmt.Errorf("--release-kind: no object is a %s; write %s", name, meant)
		}
		f.releaseKinds = append(f.releaseKinds, health.GroupKind(name))
	}
	f.policy.Version = f.version.Version
	if len(f.scope.Users) == 0 {
		f.scope.Users = []string{"system:serviceaccount:" + f.argoCDNamespace + ":argocd-application-controller"}
	}
	return nil
}

// namespaces returns the selector in both its forms, or nil for all namespaces.
func (f *behaviorFlags) namespaces() (labels.Selector, *metav1.LabelSelector, error) {
	if strings.TrimSpace(f.selector) == "" {
		return nil, nil, nil
	}
	selector, err := labels.Parse(f.selector)
	if err != nil {
		return nil, nil, fmt.Errorf("--namespace-selector: %w; write it as for kubectl, such as team=payments", err)
	}
	// Apimachinery's own conversion refuses "!=".
	operators := map[selection.Operator]metav1.LabelSelectorOperator{
		selection.Equals: metav1.LabelSelectorOpIn, selection.DoubleEquals: metav1.LabelSelectorOpIn, selection.In: metav1.LabelSelectorOpIn,
		selection.NotEquals: metav1.LabelSelectorOpNotIn, selection.NotIn: metav1.LabelSelectorOpNotIn,
		selection.Exists: metav1.LabelSelectorOpExists, selection.DoesNotExist: metav1.LabelSelectorOpDoesNotExist,
	}
	structured := &metav1.LabelSelector{}
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		operator, ok := operators[r.Operator()]
		if !ok {
			return nil, nil, fmt.Errorf("--namespace-selector: admission cannot select by %q; use =, !=, in, notin or a bare key", r.String())
		}
		structured.MatchExpressions = append(structured.MatchExpressions,
			metav1.LabelSelectorRequirement{Key: r.Key(), Operator: operator, Values: r.Values().List()})
	}
	return selector, structured, nil
}

// args returns the flags that were given, for the controller's command line.
func (f *behaviorFlags) args() []string {
	var args []string
	f.set.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			args = append(args, "--"+flag.Name+"="+value)
		}
	})
	return args
}
